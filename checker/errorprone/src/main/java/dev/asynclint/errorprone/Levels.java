package dev.asynclint.errorprone;

import com.google.errorprone.BugPattern.SeverityLevel;
import com.google.errorprone.ErrorProneOptions;
import dev.asynclint.Level;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Works out the severity of a finding from its own level and the user's flags. */
final class Levels {
  private static final String FAIL_ON = "AsyncLint:FailOn";
  private static final List<String> THRESHOLDS = List.of("never", "error", "warning", "note");

  private final ErrorProneOptions options;
  private final @Nullable String failOn;

  Levels(ErrorProneOptions options) {
    this.options = options;
    this.failOn =
        options.getFlags().get(FAIL_ON).map(value -> value.toLowerCase(Locale.ROOT)).orElse(null);
  }

  /** A misspelt flag must not leave a build ungated. */
  Optional<String> mistake() {
    if (failOn != null && !THRESHOLDS.contains(failOn)) {
      return Optional.of(
          "-XepOpt:%s=%s is not one of %s"
              .formatted(FAIL_ON, failOn, String.join(", ", THRESHOLDS)));
    }
    return options.getFlags().getFlagsMap().keySet().stream()
        .filter(
            flag -> flag.toLowerCase(Locale.ROOT).startsWith("asynclint") && !flag.equals(FAIL_ON))
        .findFirst()
        .map(
            flag ->
                "-XepOpt:%s is not an option; asynclint has -XepOpt:%s".formatted(flag, FAIL_ON));
  }

  boolean isOff(String check) {
    return options.getSeverityMap().get(check) == ErrorProneOptions.Severity.OFF;
  }

  SeverityLevel of(String check, Level own) {
    ErrorProneOptions.Severity chosen = options.getSeverityMap().get(check);
    Level level =
        chosen == ErrorProneOptions.Severity.ERROR
            ? Level.ERROR
            : chosen == ErrorProneOptions.Severity.WARN
                    || (own == Level.ERROR && options.isDropErrorsToWarnings())
                ? Level.WARNING
                : own;
    if (failOn != null
        && THRESHOLDS.indexOf(failOn)
            >= THRESHOLDS.indexOf(level.name().toLowerCase(Locale.ROOT))) {
      return SeverityLevel.ERROR;
    }
    return switch (level) {
      case ERROR -> "never".equals(failOn) ? SeverityLevel.WARNING : SeverityLevel.ERROR;
      case WARNING -> SeverityLevel.WARNING;
      case NOTE -> SeverityLevel.SUGGESTION;
    };
  }
}
