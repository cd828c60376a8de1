package dev.asynclint.runtime;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Wall time, for functions with real clients or threads of their own. */
public final class RealClock implements Clock {
  private final long start = System.nanoTime();
  private final long patienceNanos;

  /** With a patience of one minute. */
  public RealClock() {
    this(Duration.ofMinutes(1));
  }

  /** A wait that no timer will end counts as a hang once it has lasted as long as the patience. */
  public RealClock(Duration patience) {
    if (patience.isNegative() || patience.isZero()) {
      throw new IllegalArgumentException("The patience must be positive, not " + patience);
    }
    patienceNanos = TimeUnit.NANOSECONDS.convert(patience);
  }

  @Override
  public long nanos() {
    return System.nanoTime() - start;
  }

  @Override
  public boolean await(long deadlineMillis, BooleanSupplier hasMail) throws InterruptedException {
    long from = nanos();
    long limit =
        deadlineMillis == NEVER
            ? patienceNanos
            : TimeUnit.MILLISECONDS.toNanos(deadlineMillis) - from;
    while (!hasMail.getAsBoolean()) {
      long left = limit - (nanos() - from);
      if (left <= 0) {
        return deadlineMillis != NEVER;
      }
      LockSupport.parkNanos(this, left);
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
    }
    return true;
  }
}
