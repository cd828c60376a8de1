package dev.asynclint;

import dev.asynclint.analysis.FunctionAnalysis;
import java.util.List;

/** One kind of fault. */
public interface Rule {
  /** The findings in one function. The {@link Linter} removes those that repeat. */
  List<Finding> check(FunctionAnalysis analysis);
}
