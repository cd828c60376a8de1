package dev.asynclint.errorprone.checks;

import com.google.auto.service.AutoService;
import com.google.errorprone.BugPattern;
import com.google.errorprone.BugPattern.SeverityLevel;
import com.google.errorprone.bugpatterns.BugChecker;
import dev.asynclint.errorprone.RuleChecker;

/** Runs {@link dev.asynclint.rules.AsyncResultNotCompleted}. */
@AutoService(BugChecker.class)
@BugPattern(
    summary = dev.asynclint.rules.AsyncResultNotCompleted.SUMMARY,
    severity = SeverityLevel.ERROR,
    linkType = BugPattern.LinkType.NONE)
public final class AsyncResultNotCompleted extends RuleChecker {
  public AsyncResultNotCompleted() {
    super(new dev.asynclint.rules.AsyncResultNotCompleted());
  }
}
