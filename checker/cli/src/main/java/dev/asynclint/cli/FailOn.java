package dev.asynclint.cli;

import dev.asynclint.Level;
import dev.asynclint.cli.report.Results;
import org.jspecify.annotations.Nullable;

/** The lowest level of finding that fails a check. */
public enum FailOn {
  ERROR(Level.ERROR),
  WARNING(Level.WARNING),
  NOTE(Level.NOTE),
  NEVER(null);

  private final @Nullable Level lowest;

  FailOn(@Nullable Level lowest) {
    this.lowest = lowest;
  }

  public boolean includes(Level level) {
    return lowest != null && level.compareTo(lowest) <= 0;
  }

  /** How many of the findings fail the check. */
  public long countIn(Results results) {
    return results.diagnostics().stream().filter(each -> includes(each.level())).count();
  }
}
