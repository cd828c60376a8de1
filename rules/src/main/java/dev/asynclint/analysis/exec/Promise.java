package dev.asynclint.analysis.exec;

import dev.asynclint.analysis.symbolic.Term;
import org.jspecify.annotations.Nullable;

/**
 * The typestate of a future, or of the result.
 *
 * @param isEscaped whether code that is not followed has it
 * @param first the call that completed it, where that is the result
 */
record Promise(
    Completer completer,
    @Nullable Term value,
    @Nullable Failure failure,
    boolean isEscaped,
    @Nullable Completion first) {
  static final Promise UNSEEN = pending(Completer.UNSEEN);

  /** Who is to complete it. */
  enum Completer {
    PROJECT,
    STAGE,
    UNSEEN
  }

  /** A call that completes the result. It is a fallback where something had failed. */
  record Completion(Place place, boolean isByTimer, boolean isAFallback) {}

  static Promise pending(Completer completer) {
    return new Promise(completer, null, null, false, null);
  }

  static Promise of(Term value) {
    return new Promise(Completer.STAGE, value, null, false, null);
  }

  static Promise of(Failure failure) {
    return new Promise(Completer.STAGE, null, failure, false, null);
  }

  boolean isDone() {
    return value != null || failure != null;
  }

  /** Whether the code in sight has yet to complete it. */
  boolean isOwed() {
    return completer == Completer.PROJECT && !isDone() && !isEscaped;
  }

  Promise escaped() {
    return new Promise(completer, value, failure, true, first);
  }

  Promise with(Promise outcome, @Nullable Completion by) {
    return new Promise(completer, outcome.value, outcome.failure, isEscaped, by);
  }
}
