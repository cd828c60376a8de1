package dev.asynclint.runtime.testkit;

import org.jspecify.annotations.Nullable;

/**
 * Which request misbehaves, and how.
 *
 * @param backend the one whose requests are counted; null for all
 * @param request from 1
 */
record Fault(Scenario scenario, @Nullable Backend<?, ?> backend, int request) {
  /** Late enough for other requests to be in flight, before it and after it. */
  static final int USUAL_REQUEST = 3;
}
