package dev.asynclint.runtime.testkit;

/** How the backends respond. In the last three, one request misbehaves and the others are slow. */
public enum Scenario {
  /** Each response takes a small part of the timeout, and later ones may overtake earlier ones. */
  SLOW,
  /** One request fails with a {@link Backend.Failure}. */
  FAILING,
  /** One response comes after the timeout. */
  LATE,
  /** One request is never answered. */
  SILENT
}
