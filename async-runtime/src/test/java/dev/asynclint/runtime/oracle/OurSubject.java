package dev.asynclint.runtime.oracle;

import dev.asynclint.runtime.AsyncOperator;
import dev.asynclint.runtime.Element;
import dev.asynclint.runtime.Event;
import dev.asynclint.runtime.JobFailedException;
import dev.asynclint.runtime.OperatorSettings;
import dev.asynclint.runtime.OperatorSettings.Mode;
import dev.asynclint.runtime.Output;
import dev.asynclint.runtime.Snapshot;
import dev.asynclint.runtime.StalledException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.flink.streaming.api.functions.async.AsyncRetryStrategy;

/** The reference operator. */
class OurSubject implements Subject {
  private final World world;
  private final World oracle;
  private final Mode mode;
  private final AsyncOperator<Integer, String> operator;
  private boolean failed;

  /** The oracle is the same schedule as Flink ran it. */
  OurSubject(
      World world,
      World oracle,
      Mode mode,
      int capacity,
      long timeout,
      AsyncRetryStrategy<String> retries) {
    this.world = world;
    this.oracle = oracle;
    this.mode = mode;
    OperatorSettings settings =
        OperatorSettings.of(mode, timeout, TimeUnit.MILLISECONDS).withCapacity(capacity);
    Output<String> output =
        new Output<>() {
          @Override
          public void emit(String value, long timestamp) {
            world.note("emit " + value + " at " + timestamp);
          }

          @Override
          public void watermark(long timestamp) {
            world.note("watermark " + timestamp);
          }
        };
    operator =
        new AsyncOperator<>(
            new World.Scripted(),
            retries == null ? settings : settings.withRetries(retries),
            world.clock,
            output);
    operator.trace(event -> failed |= event.kind() == Event.Kind.FAILED);
  }

  @Override
  @SuppressWarnings("unchecked")
  public void open(Object snapshot) {
    if (snapshot == null) {
      operator.open();
    } else {
      operator.restore(
          new Snapshot<>(toReplay(((Snapshot<Integer>) snapshot).pending()), Map.of()));
    }
  }

  /** Unordered, Flink shuffles the records between two watermarks; ours take the same shuffle. */
  List<Element<Integer>> toReplay(List<Element<Integer>> pending) {
    List<Element<Integer>> shuffled = new ArrayList<>(pending);
    int restore = world.replays.size() - 1;
    List<Integer> order = restore < oracle.replays.size() ? oracle.replays.get(restore) : List.of();
    Comparator<Element<Integer>> asInFlink =
        Comparator.comparing(
            e -> order.indexOf(((Element.Value<Integer>) e).value()), Integer::compareUnsigned);
    for (int from = 0, to = 0; mode == Mode.UNORDERED && to <= pending.size(); to++) {
      if (to == pending.size() || pending.get(to) instanceof Element.Watermark) {
        shuffled.subList(from, to).sort(asInFlink);
        from = to + 1;
      }
    }
    return shuffled;
  }

  @Override
  public void record(int record, long timestamp) {
    operator.process(record, timestamp);
  }

  @Override
  public void watermark(long timestamp) {
    operator.watermark(timestamp);
  }

  @Override
  public void waitFor(int millis) {
    operator.runFor(Duration.ofMillis(millis));
  }

  @Override
  public Object snapshot() {
    return operator.snapshot();
  }

  @Override
  public void endInput() {
    operator.endInput();
  }

  @Override
  public boolean hasFailed() {
    return failed;
  }

  @Override
  public Throwable rootCause(Exception thrown) {
    return thrown instanceof StalledException
        ? null
        : thrown instanceof JobFailedException ? thrown.getCause() : thrown;
  }

  @Override
  public void close() {
    operator.close();
  }
}
