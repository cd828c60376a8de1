package dev.asynclint.judge.run;

import dev.asynclint.runtime.Clock;
import dev.asynclint.runtime.VirtualClock;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Set;
import java.util.function.BooleanSupplier;

/** One run's time and threads, simulated on a single real thread, and the harm seen so far. */
final class World {
  enum ThreadContext {
    OPERATOR,
    CALLBACK,
    POOL
  }

  /** Rewritten library calls have no other way to find their run. */
  static final ThreadLocal<World> CURRENT = new ThreadLocal<>();

  final VirtualClock clock = new VirtualClock();
  final Set<Harm> harms = EnumSet.noneOf(Harm.class);
  final Decisions decisions;
  final Requests requests = new Requests(this);

  /** Whether one-time set-up is over, so that a wait now is a wait for each record. */
  boolean isWarm;

  /** Whether a thread waits for ever, after which the run shows nothing. */
  boolean isStuck;

  private ThreadContext lane = ThreadContext.OPERATOR;

  World(Decisions decisions) {
    this.decisions = decisions;
  }

  void note(Harm harm) {
    if (!isStuck) {
      harms.add(harm);
    }
  }

  void later(long millis, ThreadContext on, Runnable task) {
    clock.schedule(
        Duration.ofMillis(millis),
        () -> {
          ThreadContext before = lane;
          lane = on;
          try {
            task.run();
          } catch (RuntimeException e) {
            // As on a real thread, nobody hears of it.
          } finally {
            lane = before;
          }
        });
  }

  /** Notes a wait, which is the given harm if it is on the operator thread. */
  void waits(Harm onOperator) {
    if (isWarm) {
      note(
          switch (lane) {
            case OPERATOR -> onOperator;
            case CALLBACK -> Harm.CALLBACK_WAITS;
            case POOL -> Harm.POOL_WAITS;
          });
    }
  }

  /** Lets the other threads work until the condition holds. */
  void waitUntil(BooleanSupplier over, Harm onOperator) {
    if (!over.getAsBoolean()) {
      waits(onOperator);
    }
    while (!over.getAsBoolean()) {
      if (clock.nextNanos() == Clock.NEVER) {
        isStuck = true;
        throw new IllegalStateException("This wait never ends");
      }
      clock.advance(Duration.ofNanos(clock.nextNanos() - clock.nanos()));
    }
  }
}
