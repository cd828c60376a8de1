package dev.asynclint.runtime.testkit;

import dev.asynclint.runtime.Clock;
import dev.asynclint.runtime.VirtualClock;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Simulated time for real threads. The test's thread moves it on whenever no other thread is at
 * work, and first waits in real time if a record is open for no reason that it knows.
 */
final class Simulation implements Clock {
  private static final long POLL_NANOS = 100_000;

  /** Enough for an idle pool thread to pick up a task; missing one only shifts simulated time. */
  private static final long GRACE_NANOS = 3_000_000;

  /** The operator's wait in its mailbox. */
  private record Idle(long deadlineMillis, BooleanSupplier hasMail) {}

  /** How a run ended. */
  enum End {
    FINISHED,
    STUCK,
    OUT_OF_TIME
  }

  private final VirtualClock time;
  private final Journal journal;
  private final long patienceNanos;
  private final boolean timeoutIsFatal;
  private volatile @Nullable Idle idle;
  private volatile boolean stalled;

  Simulation(VirtualClock time, Journal journal, Duration patience, boolean timeoutIsFatal) {
    this.timeoutIsFatal = timeoutIsFatal;
    this.time = time;
    this.journal = journal;
    this.patienceNanos = TimeUnit.NANOSECONDS.convert(patience);
  }

  @Override
  public long nanos() {
    return time.nanos();
  }

  @Override
  public boolean await(long deadlineMillis, BooleanSupplier hasMail) throws InterruptedException {
    idle = new Idle(deadlineMillis, hasMail);
    try {
      while (!stalled && !hasMail.getAsBoolean() && millis() < deadlineMillis) {
        LockSupport.park(this);
        if (Thread.interrupted()) {
          throw new InterruptedException();
        }
      }
      return !stalled;
    } finally {
      idle = null;
      journal.noteActivity();
    }
  }

  /** Moves time on until the operator thread ends, or is stuck in the function's code. */
  End drive(Crew crew, Service service, Duration limit) throws InterruptedException {
    long started = System.nanoTime();
    long seen = -1;
    long quietSince = started;
    while (crew.operator().isAlive()) {
      long activity = journal.activity();
      Idle waiting = idle;
      boolean operatorRests =
          waiting != null
              ? !waiting.hasMail().getAsBoolean() && millis() < waiting.deadlineMillis()
              : crew.isWaiting(crew.operator());
      boolean othersRest = crew.othersRest();
      long now = System.nanoTime();
      if (Duration.ofNanos(now - started).compareTo(limit) > 0) {
        return End.OUT_OF_TIME;
      }
      if (activity != seen || !operatorRests) {
        seen = activity;
        quietSince = now;
      } else {
        long timer =
            waiting == null ? NEVER : TimeUnit.MILLISECONDS.toNanos(waiting.deadlineMillis());
        long next = Math.min(timer, time.nextNanos());
        // A timer or a verdict cannot be taken back, so unexplained work gets all the patience.
        // A function with no timeout override may keep a time limit of its own, in real time.
        boolean unexplained =
            journal.openRecords() > service.unanswered()
                || next == NEVER
                || (timeoutIsFatal && next == timer && journal.openRecords() > 0);
        // Open and close may well wait for a real client.
        boolean mayTakeLong = next == NEVER && journal.isOpeningOrClosing();
        long wait =
            !othersRest
                ? patienceNanos
                : !unexplained ? 0 : next == timer ? patienceNanos : GRACE_NANOS;
        if (!mayTakeLong && now - quietSince >= wait && activity == journal.activity()) {
          if (next == NEVER && waiting == null) {
            return End.STUCK;
          }
          stalled = next == NEVER;
          time.advance(Duration.ofNanos(stalled ? 0 : next - time.nanos()));
          journal.noteActivity();
          LockSupport.unpark(crew.operator());
          continue;
        }
      }
      LockSupport.parkNanos(POLL_NANOS);
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
    }
    return End.FINISHED;
  }
}
