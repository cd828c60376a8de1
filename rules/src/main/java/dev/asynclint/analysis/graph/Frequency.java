package dev.asynclint.analysis.graph;

/** How often a call runs, the rarest first. */
public enum Frequency {
  NEVER,
  /** It closes its own guard for the records that follow. */
  ONCE,
  /** As a refresh, a flush, or a guard that is reset. */
  NOW_AND_THEN,
  EACH_RECORD
}
