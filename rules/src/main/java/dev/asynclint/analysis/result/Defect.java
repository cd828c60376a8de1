package dev.asynclint.analysis.result;

import dev.asynclint.analysis.flow.Trace;

/**
 * A way for a record to be left without its result.
 *
 * @param fact what happens, as a clause
 * @param trace the calls that lead to the place, and the place itself
 * @param doubtful whether the path may never be taken, or only at shutdown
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

  static Defect leftOpen(String fact, Trace trace) {
    return new Defect(Kind.LEFT_OPEN, fact, trace, false, false, Trace.EMPTY);
  }

  Defect after(Trace.Step step) {
    return along(trace.after(step));
  }

  Defect along(Trace newTrace) {
    return new Defect(kind, fact, newTrace, doubtful, onFailure, cause);
  }

  Defect weakened(boolean doubt, boolean failure) {
    return new Defect(kind, fact, trace, doubtful || doubt, onFailure || failure, cause);
  }
}
