package dev.asynclint.analysis.exec;

import dev.asynclint.analysis.trace.Trace;

/**
 * A way for a record to be left without its result.
 *
 * @param fact what happens, as a clause
 * @param trace the calls that lead to the place, and the place itself
 * @param doubtful whether the path rests on a guess
 * @param onFailure whether the path is taken only when something has failed
 * @param cause for a lost failure, the calls that lead to where it starts
 */
public record Defect(
    Kind kind, String fact, Trace trace, boolean doubtful, boolean onFailure, Trace cause) {

  /** The two faults. */
  public enum Kind {
    /** Written code ends with the result open. */
    LEFT_OPEN,
    /** A failure goes where no code waits for it. */
    FAILURE_LOST
  }
}
