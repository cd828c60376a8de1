package dev.asynclint.analysis.confidence;

/** What a path can show. */
public enum Harm {
  LEFT_OPEN,
  FAILURE_LOST,
  COMPLETED_TWICE,
  NULL_RESULT,
  /** The result's collection is changed later, or the record is dropped with no trace. */
  WRONG_OUTPUT,
  WAIT
}
