package dev.asynclint.config;

import dev.asynclint.Level;
import dev.asynclint.settings.InvalidSettings;
import dev.asynclint.settings.Spelling;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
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

  /** Any other word is an {@link InvalidSettings}, which names the setting. */
  public static FailOn parse(String setting, String word) {
    List<String> names =
        Arrays.stream(values()).map(each -> each.name().toLowerCase(Locale.ROOT)).toList();
    if (!names.contains(word.toLowerCase(Locale.ROOT))) {
      throw new InvalidSettings(setting + ": " + Spelling.unknown("level", word, names));
    }
    return valueOf(word.toUpperCase(Locale.ROOT));
  }
}
