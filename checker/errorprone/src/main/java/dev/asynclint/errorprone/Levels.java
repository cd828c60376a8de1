package dev.asynclint.errorprone;

import com.google.errorprone.BugPattern.SeverityLevel;
import com.google.errorprone.ErrorProneOptions;
import dev.asynclint.Level;
import dev.asynclint.config.Configuration;
import dev.asynclint.config.FailOn;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Works out the severity of a finding from its own level, the configuration and the flags. */
record Levels(ErrorProneOptions options, List<String> patched, FailOn failOn) {
  /** Whether Error Prone is going to run the check. */
  boolean isLoaded(String check, Level level) {
    ErrorProneOptions.Severity chosen = options.getSeverityMap().get(check);
    return !patched.isEmpty()
        ? patched.contains(check)
        : chosen != null
            ? chosen != ErrorProneOptions.Severity.OFF
            : !(options.isDisableAllChecks()
                || (options.isDisableAllWarnings() && level != Level.ERROR));
  }

  /** Null where the check is off. A flag wins over the configuration. */
  @Nullable Level of(String check, Level ofFinding, Configuration configuration) {
    Level own = configuration.levelOf(check, ofFinding);
    return switch (options
        .getSeverityMap()
        .getOrDefault(check, ErrorProneOptions.Severity.DEFAULT)) {
      case OFF -> null;
      case ERROR -> Level.ERROR;
      case WARN -> Level.WARNING;
      case DEFAULT ->
          configuration.isOff(check)
              ? null
              : own == Level.ERROR && options.isDropErrorsToWarnings() ? Level.WARNING : own;
    };
  }

  SeverityLevel severity(Level level) {
    return failOn.includes(level)
        ? SeverityLevel.ERROR
        : level == Level.NOTE ? SeverityLevel.SUGGESTION : SeverityLevel.WARNING;
  }
}
