package dev.asynclint.runtime;

import java.util.function.BooleanSupplier;

/** The operator's time, and its way of waiting. */
public interface Clock {
  /** The deadline of a wait that has none. */
  long NEVER = Long.MAX_VALUE;

  /** The time since the clock was made. Any thread may ask. */
  long nanos();

  default long millis() {
    return nanos() / 1_000_000;
  }

  /**
   * Lets time pass, at most until the deadline. It may return early, and must once the thread is
   * unparked.
   *
   * @param hasMail whether the operator has work to do
   * @return false if there is no deadline and no work will ever come
   */
  boolean await(long deadlineMillis, BooleanSupplier hasMail) throws InterruptedException;
}
