package dev.asynclint;

import java.util.Locale;

/** How sure a finding is, the most severe first. */
public enum Level {
  /** A certain fault. */
  ERROR,
  /** A likely fault. */
  WARNING,
  /** Advice. */
  NOTE;

  /** The name in reports and in configuration. */
  public String spelling() {
    return name().toLowerCase(Locale.ROOT);
  }
}
