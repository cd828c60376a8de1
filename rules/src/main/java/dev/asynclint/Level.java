package dev.asynclint;

/** How sure a finding is, the most severe first. */
public enum Level {
  /** A certain fault. */
  ERROR,
  /** A likely fault. */
  WARNING,
  /** Advice. */
  NOTE
}
