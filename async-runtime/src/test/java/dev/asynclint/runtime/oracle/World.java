package dev.asynclint.runtime.oracle;

import dev.asynclint.runtime.VirtualClock;
import dev.asynclint.runtime.oracle.Schedule.Act;
import dev.asynclint.runtime.oracle.Schedule.Move;
import java.io.IOException;
import java.io.Serializable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.apache.flink.streaming.api.functions.async.AsyncFunction;
import org.apache.flink.streaming.api.functions.async.AsyncRetryStrategy;
import org.apache.flink.streaming.api.functions.async.ResultFuture;
import org.apache.flink.streaming.util.retryable.AsyncRetryStrategies.ExponentialBackoffDelayRetryStrategyBuilder;
import org.apache.flink.streaming.util.retryable.AsyncRetryStrategies.FixedDelayRetryStrategyBuilder;

/**
 * Plays a schedule to an operator, and logs all that can be seen from outside with its time: each
 * call of the function, each output and watermark, each return to the task, and how the run ends.
 */
final class World {
  private static final ThreadLocal<World> CURRENT = new ThreadLocal<>();

  final VirtualClock clock = new VirtualClock();
  final List<String> log = new ArrayList<>();

  /** For each restore, the order in which records were first invoked. */
  final List<List<Integer>> replays = new ArrayList<>();

  private final Schedule schedule;
  private final Map<Integer, Integer> invocations = new HashMap<>();
  private final Set<ResultFuture<String>> seen = new HashSet<>();
  private final Map<Integer, Runnable> lastAttempts = new TreeMap<>();
  private Subject subject;
  private boolean restoring;
  private boolean collectingLastAttempts;

  World(Schedule schedule) {
    this.schedule = schedule;
  }

  /** Finds its world by thread, since the operators copy it. */
  static final class Scripted implements AsyncFunction<Integer, String> {
    @Override
    public void asyncInvoke(Integer record, ResultFuture<String> result) throws Exception {
      CURRENT.get().invoke(record, result);
    }

    @Override
    public void timeout(Integer record, ResultFuture<String> result) throws Exception {
      World world = CURRENT.get();
      world.note("timeout " + record);
      List<Move> moves = world.schedule.scripts().get(record).timeout();
      if (moves.contains(new Move(Act.DEFAULT, 0))) {
        AsyncFunction.super.timeout(record, result);
      } else {
        world.play(moves, "t" + record, result);
      }
    }
  }

  World play(Subject.Factory factory) throws Exception {
    CURRENT.set(this);
    // As on a cluster, the time is not zero, so the largest timeout overflows.
    clock.advance(Duration.ofSeconds(1));
    try {
      start(factory, schedule.capacity(), null);
      Object snapshot = null;
      for (Schedule.Step step : schedule.steps()) {
        switch (step.kind()) {
          case RECORD -> subject.record(step.number(), 100L * step.number());
          case WATERMARK -> subject.watermark(step.number());
          case WAIT -> subject.waitFor(step.number());
          case SNAPSHOT -> snapshot = subject.snapshot();
          case RESTORE -> start(factory, step.number(), snapshot);
        }
        note("done " + step.kind());
        if (subject.hasFailed()) {
          break;
        }
      }
      subject.waitFor(0);
      collectLastAttempts();
      subject.endInput();
      note("finished");
    } catch (Exception e) {
      Throwable cause = subject.rootCause(e);
      String what =
          cause instanceof IOException
              ? cause.getMessage()
              : cause == null ? "a hang" : cause.getClass().getName();
      log.add((cause == null ? "" : clock.millis() + " ") + "ended by " + what);
    } finally {
      subject.close();
      CURRENT.remove();
    }
    return this;
  }

  void note(String what) {
    if (!subject.hasFailed()) {
      log.add(clock.millis() + " " + what);
    }
  }

  /** The world's events fall between whole milliseconds, so none ties with a timer. */
  void after(long millis, Runnable event) {
    Subject asker = subject;
    long due = (clock.millis() + millis) * 1_000_000 + 500_000;
    clock.schedule(
        Duration.ofNanos(Math.max(0, due - clock.nanos())),
        () -> {
          if (asker == subject) {
            event.run();
          }
        });
  }

  private void start(Subject.Factory factory, int capacity, Object snapshot) throws Exception {
    if (subject != null) {
      subject.waitFor(0);
      subject.close();
    }
    subject = factory.create(this, schedule.mode(), capacity, schedule.timeout(), strategy());
    replays.add(new ArrayList<>());
    restoring = true;
    subject.open(snapshot);
    restoring = false;
  }

  /** Flink makes the last attempts in the order of a hash set, so they are answered by number. */
  private void collectLastAttempts() {
    collectingLastAttempts = true;
    clock.schedule(
        Duration.ZERO,
        () -> {
          collectingLastAttempts = false;
          lastAttempts.values().forEach(Runnable::run);
        });
  }

  private void invoke(int record, ResultFuture<String> result) throws IOException {
    if (seen.add(result) && restoring) {
      replays.get(replays.size() - 1).add(record);
    }
    // The harness goes on replaying after a failure, where a task would be cancelled.
    if (subject.hasFailed()) {
      return;
    }
    int number = invocations.merge(record, 1, Integer::sum);
    List<List<Move>> script = schedule.scripts().get(record).invocations();
    List<Move> moves = script.get(Math.min(number, script.size()) - 1);
    String name = record + "." + number;
    if (collectingLastAttempts) {
      Runnable earlier = lastAttempts.getOrDefault(record, () -> {});
      lastAttempts.put(
          record,
          () -> {
            earlier.run();
            note("last attempt " + name);
            moves.forEach(move -> after(move.delay(), () -> answer(move.act(), name, result)));
          });
    } else {
      note("invoke " + name);
      play(moves, name, result);
    }
  }

  private void play(List<Move> moves, String name, ResultFuture<String> result) throws IOException {
    for (Move move : moves) {
      if (move.act() == Act.THROW) {
        throw new IOException("thrown by " + name);
      } else if (move.act() == Act.BLOCK) {
        clock.advance(Duration.ofMillis(move.delay()));
      } else if (move.delay() == 0) {
        answer(move.act(), name, result);
      } else {
        after(move.delay(), () -> answer(move.act(), name, result));
      }
    }
  }

  private void answer(Act act, String name, ResultFuture<String> result) {
    // Flink's mock environment accepts only one failure.
    if (subject.hasFailed()) {
      return;
    }
    try {
      switch (act) {
        case ONE -> result.complete(List.of(name));
        case TWO -> result.complete(List.of(name + "a", name + "b"));
        case EMPTY -> result.complete(List.of());
        case SUPPLIED -> result.complete(() -> List.of(name + "@" + clock.millis()));
        case SUPPLIER_THROWS ->
            result.complete(
                () -> {
                  throw new IOException("supplier of " + name);
                });
        case NULL -> result.complete((Collection<String>) null);
        case FAIL, THROW -> result.completeExceptionally(new IOException("failure of " + name));
        case BLOCK, DEFAULT -> {}
      }
    } catch (NullPointerException e) {
      note("refused null from " + name);
    }
  }

  private AsyncRetryStrategy<String> strategy() {
    Schedule.RetryPlan plan = schedule.retries();
    if (plan == null) {
      return null;
    }
    Predicate<Collection<String>> onEmpty =
        plan.onEmpty() ? (Predicate<Collection<String>> & Serializable) Collection::isEmpty : null;
    Predicate<Throwable> onFailure =
        plan.onFailure() ? (Predicate<Throwable> & Serializable) error -> true : null;
    return plan.exponential()
        ? new ExponentialBackoffDelayRetryStrategyBuilder<String>(
                plan.attempts(), plan.delay(), 60, 2)
            .ifResult(onEmpty)
            .ifException(onFailure)
            .build()
        : new FixedDelayRetryStrategyBuilder<String>(plan.attempts(), plan.delay())
            .ifResult(onEmpty)
            .ifException(onFailure)
            .build();
  }
}
