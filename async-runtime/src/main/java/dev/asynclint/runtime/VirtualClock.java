package dev.asynclint.runtime;

import java.time.Duration;
import java.util.Comparator;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Time that passes only when the operator waits or a test says so, which makes a run exact. It does
 * not wait for other threads: simulate a service with {@link #schedule}.
 */
public final class VirtualClock implements Clock {
  private record Task(long nanos, long order, Runnable action) {}

  private final Queue<Task> tasks =
      new PriorityQueue<>(Comparator.comparingLong(Task::nanos).thenComparingLong(Task::order));
  private long scheduled;
  private volatile long now;

  @Override
  public long nanos() {
    return now;
  }

  /** Runs the action after the delay, on the thread that lets the time pass. */
  public synchronized void schedule(Duration delay, Runnable action) {
    tasks.add(new Task(after(delay), scheduled++, Objects.requireNonNull(action, "action")));
  }

  /**
   * Lets time pass, running what is scheduled but not the operator. Called from a function, it is a
   * blocking call.
   */
  public void advance(Duration time) {
    long target = after(time);
    do {
      step(target);
    } while (now < target || nextNanos() <= target);
  }

  /** The time of the next scheduled action, in nanoseconds; {@link #NEVER} if there is none. */
  public synchronized long nextNanos() {
    Task next = tasks.peek();
    return next == null ? NEVER : next.nanos();
  }

  @Override
  public boolean await(long deadlineMillis, BooleanSupplier hasMail) {
    if (hasMail.getAsBoolean()) {
      return true;
    } else if (deadlineMillis == NEVER && nextNanos() == NEVER) {
      return false;
    }
    step(TimeUnit.MILLISECONDS.toNanos(deadlineMillis));
    return true;
  }

  /** Moves to the next scheduled instant, or to the limit, and runs all that is due. */
  private void step(long limit) {
    now = Math.max(now, Math.min(limit, nextNanos()));
    for (Task task = takeDue(); task != null; task = takeDue()) {
      task.action().run();
    }
  }

  private synchronized @Nullable Task takeDue() {
    return nextNanos() <= now ? tasks.poll() : null;
  }

  private long after(Duration time) {
    if (time.isNegative()) {
      throw new IllegalArgumentException("Time cannot run backwards: " + time);
    }
    return Math.addExact(now, time.toNanos());
  }
}
