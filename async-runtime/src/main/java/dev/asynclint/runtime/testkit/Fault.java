package dev.asynclint.runtime.testkit;

import org.jspecify.annotations.Nullable;

/**
 * Which request misbehaves, and how.
 *
 * @param backend the one whose requests are counted; null for all
 * @param request from 1
 * @param after another fault of the same run, without which the function does not call the backend
 */
record Fault(
    Scenario scenario, @Nullable Backend<?, ?> backend, int request, @Nullable Fault after) {
  /** Late enough for other requests to be in flight, before it and after it. */
  static final int USUAL_REQUEST = 3;

  Fault(Scenario scenario, @Nullable Backend<?, ?> backend, int request) {
    this(scenario, backend, request, null);
  }

  Fault movedTo(int otherRequest) {
    return new Fault(scenario, backend, otherRequest, after);
  }

  /** Whether a response is held back until the timeout, by this fault or one before it. */
  boolean outlastsTheTimeout() {
    return scenario == Scenario.LATE
        || scenario == Scenario.SILENT
        || (after != null && after.outlastsTheTimeout());
  }
}
