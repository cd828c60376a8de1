package dev.asynclint;

import dev.asynclint.analysis.FunctionAnalysis;
import java.util.Comparator;
import java.util.List;
import java.util.ServiceLoader;

/** One kind of fault. */
public interface Rule {
  /** The name that users see, which is the class's. */
  default String name() {
    return getClass().getSimpleName();
  }

  /** The level of a finding that is certain. */
  Level level();

  /** One line for a list of rules. */
  String summary();

  /** Every rule, by name. A rule registers itself with {@code @AutoService(Rule.class)}. */
  static List<Rule> all() {
    return ServiceLoader.load(Rule.class, Rule.class.getClassLoader()).stream()
        .map(ServiceLoader.Provider::get)
        .sorted(Comparator.comparing(Rule::name))
        .toList();
  }

  /** The findings in one function. The {@link Linter} removes those that repeat. */
  List<Finding> check(FunctionAnalysis analysis);
}
