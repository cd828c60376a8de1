package dev.asynclint.errorprone;

import com.google.auto.service.AutoService;
import com.google.errorprone.BugPattern;
import com.google.errorprone.BugPattern.SeverityLevel;
import com.google.errorprone.VisitorState;
import com.google.errorprone.bugpatterns.BugChecker;
import com.sun.source.tree.Tree;

/** Gives Error Prone's flags a name for "this was not checked". The other checks report it. */
@AutoService(BugChecker.class)
@BugPattern(
    summary = "asynclint could not check some code",
    severity = SeverityLevel.ERROR,
    linkType = BugPattern.LinkType.NONE)
public final class AsyncLintIncomplete extends BugChecker {

  // The level depends on FailOn; Levels lets the user's own flags win.
  @SuppressWarnings("RestrictedApi")
  void report(Tree where, String message, SeverityLevel level, VisitorState state) {
    state.reportMatch(buildDescription(where).setMessage(message).overrideSeverity(level).build());
  }
}
