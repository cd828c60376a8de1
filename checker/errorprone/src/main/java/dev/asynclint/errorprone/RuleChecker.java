package dev.asynclint.errorprone;

import com.google.errorprone.VisitorState;
import com.google.errorprone.bugpatterns.BugChecker;
import com.google.errorprone.matchers.Description;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.tools.javac.tree.JCTree;
import dev.asynclint.Finding;
import dev.asynclint.Linter;
import dev.asynclint.Place;
import dev.asynclint.Rule;
import dev.asynclint.errorprone.javac.JavacProgram;

/** Reports one rule's findings in each file as Error Prone visits it. */
public abstract class RuleChecker extends BugChecker
    implements BugChecker.CompilationUnitTreeMatcher {
  private final transient Rule rule;

  protected RuleChecker(Rule rule) {
    this.rule = rule;
  }

  @Override
  public final Description matchCompilationUnit(CompilationUnitTree unit, VisitorState state) {
    Compilation compilation = Compilation.of(state);
    try {

      Linter.Report report = compilation.report(rule, unit, state);
      for (Linter.Incomplete incomplete : report.incomplete()) {
        JCTree function = JavacProgram.treeAt(incomplete.span(), unit);
        if (function != null) {
          compilation.reportIncomplete(function, "this code", incomplete.cause(), state);
        }
      }
      compilation.reportAbridged(unit, state);
      report.places().forEach(place -> report(place, unit, compilation, state));
    } catch (RuntimeException | StackOverflowError | AssertionError | LinkageError e) {
      compilation.reportIncomplete((JCTree) unit, "this file", e, state);
    }
    return Description.NO_MATCH;
  }

  // The level depends on the finding; Levels lets the user's own flags win.
  @SuppressWarnings("RestrictedApi")
  private void report(
      Place place, CompilationUnitTree unit, Compilation compilation, VisitorState state) {
    JCTree tree = JavacProgram.treeAt(place.span(), unit);
    Compilation.Verdict verdict = tree == null ? null : compilation.verdictAt(place, state);
    if (tree != null && verdict != null) {
      Finding finding = verdict.finding();
      state.reportMatch(
          buildDescription(tree)
              .setMessage(
                  Compilation.message(finding.fact(), finding.explanation())
                      + "\n  (more: asynclint explain "
                      + canonicalName()
                      + ")")
              .addAllFixes(compilation.suggestions().of(finding, unit))
              .overrideSeverity(verdict.severity())
              .build());
    }
  }
}
