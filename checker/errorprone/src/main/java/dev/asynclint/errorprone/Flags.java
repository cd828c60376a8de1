package dev.asynclint.errorprone;

import com.google.errorprone.ErrorProneOptions;
import dev.asynclint.config.Configuration;
import dev.asynclint.config.FailOn;
import dev.asynclint.settings.InvalidSettings;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** asynclint's own {@code -XepOpt} flags. */
final class Flags {
  private static final String PREFIX = "AsyncLint:";
  private static final List<String> NAMES =
      List.of("FailOn", "Config", "Baseline", "UpdateBaseline", "UnsafeFixes");

  private FailOn failOn = FailOn.ERROR;
  private @Nullable Configuration configuration;
  private @Nullable Path baseline;
  private boolean updateBaseline;
  private boolean unsafeFixes;
  private @Nullable String mistake;

  Flags(ErrorProneOptions options) {
    try {
      options.getFlags().getFlagsMap().forEach(this::take);
    } catch (InvalidSettings e) {
      mistake = e.getMessage();
    }
  }

  FailOn failOn() {
    return failOn;
  }

  /** Null for the project's own. */
  @Nullable Configuration configuration() {
    return configuration;
  }

  /** Null for the project's own. */
  @Nullable Path baseline() {
    return baseline;
  }

  boolean updateBaseline() {
    return updateBaseline;
  }

  boolean unsafeFixes() {
    return unsafeFixes;
  }

  /** A misspelt flag must not leave a build ungated. */
  Optional<String> mistake() {
    return Optional.ofNullable(mistake);
  }

  private void take(String flag, String value) {
    switch (flag) {
      case PREFIX + "FailOn" -> failOn = FailOn.parse("-XepOpt:" + flag, value);
      case PREFIX + "Config" -> configuration = Configuration.read(Path.of(value));
      case PREFIX + "Baseline" -> baseline = Path.of(value);
      case PREFIX + "UpdateBaseline" -> updateBaseline = truthOf(flag, value);
      case PREFIX + "UnsafeFixes" -> unsafeFixes = truthOf(flag, value);
      default -> {
        if (flag.toLowerCase(Locale.ROOT).startsWith("asynclint")) {
          throw new InvalidSettings(
              "-XepOpt:%s is not an option; asynclint has %s"
                  .formatted(
                      flag, NAMES.stream().map(PREFIX::concat).collect(Collectors.joining(", "))));
        }
      }
    }
  }

  private static boolean truthOf(String flag, String value) {
    if (!value.matches("(?i)true|false")) {
      throw new InvalidSettings("-XepOpt:%s=%s is neither true nor false".formatted(flag, value));
    }
    return Boolean.parseBoolean(value);
  }
}
