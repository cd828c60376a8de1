package dev.asynclint.judge.run;

import dev.asynclint.judge.shop.Backends;
import dev.asynclint.judge.shop.Order;
import dev.asynclint.runtime.AsyncOperator;
import dev.asynclint.runtime.JobFailedException;
import dev.asynclint.runtime.OperatorSettings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.functions.DefaultOpenContext;
import org.apache.flink.streaming.api.functions.async.AsyncFunction;
import org.apache.flink.streaming.api.functions.async.ResultFuture;
import org.apache.flink.streaming.api.functions.async.RichAsyncFunction;

/**
 * Runs a function on the reference operator, once for each combination of inputs and outcomes that
 * it can tell apart. The records of one run differ only in their keys.
 */
public final class Trial {
  private static final Duration TIMEOUT = Duration.ofMinutes(10);
  private static final Duration UNTIL_QUIET = TIMEOUT.minusSeconds(100);

  /** Each key misses a cache, then hits it. Set-up on either path is over with the first key. */
  private static final List<String> KEYS = List.of("<1>", "<1>", "<2>", "<2>");

  private static final ThreadLocal<Trial> CURRENT = new ThreadLocal<>();

  private final World world;
  private final RichAsyncFunction<Order, String> function;
  private final List<WatchedResult> results = new ArrayList<>();

  /** The operator copies its function, and the copy finds the trial by its thread. */
  private static final class Probe implements AsyncFunction<Order, String> {
    @Override
    public void asyncInvoke(Order order, ResultFuture<String> result) throws Exception {
      Trial trial = CURRENT.get();
      trial.results.add(new WatchedResult(trial.world, result));
      trial.function.asyncInvoke(order, trial.latest());
    }

    @Override
    public void timeout(Order order, ResultFuture<String> result) throws Exception {
      Trial trial = CURRENT.get();
      trial.latest().timeOut();
      trial.function.timeout(order, trial.latest());
    }
  }

  @SuppressWarnings("unchecked") // The generator writes no other kind.
  private Trial(Class<?> type, Decisions decisions) throws ReflectiveOperationException {
    world = new World(decisions);
    function =
        (RichAsyncFunction<Order, String>)
            type.getConstructor(Backends.class).newInstance(new SimulatedBackends());
  }

  /** Each harm that the function does, with the decisions of the first run that shows it. */
  public static Map<Harm, String> harmsOf(Class<?> type) {
    Map<Harm, String> harms = new EnumMap<>(Harm.class);
    Decisions decisions = new Decisions();
    try {
      do {
        new Trial(type, decisions)
            .run()
            .forEach(harm -> harms.putIfAbsent(harm, decisions.describe()));
      } while (decisions.advance());
    } catch (Exception e) {
      throw new IllegalStateException(type + " could not be run with " + decisions.describe(), e);
    } finally {
      CURRENT.remove();
      World.CURRENT.remove();
    }
    return harms;
  }

  private Set<Harm> run() throws Exception {
    CURRENT.set(this);
    World.CURRENT.set(world);
    function.open(DefaultOpenContext.INSTANCE);
    OperatorSettings settings = OperatorSettings.unordered(TIMEOUT.toSeconds(), TimeUnit.SECONDS);
    try (var operator =
        new AsyncOperator<>(new Probe(), settings, world.clock, (row, time) -> {})) {
      operator.open();
      for (String key : KEYS) {
        world.isWarm = !key.equals(KEYS.get(0));
        process(operator, key);
      }
    } catch (JobFailedException e) {
      // A job that fails loudly is no harm, and nor is a wait on the way there.
      if (e.getCause() instanceof Error broken) {
        throw broken;
      }
    }
    function.close();
    return world.harms;
  }

  private void process(AsyncOperator<Order, String> operator, String key) {
    world.requests.startRecord();
    operator.process(new LazyOrder(key, world.decisions));
    operator.runFor(UNTIL_QUIET);
    if (latest().isOpen() && !world.requests.anySilent()) {
      world.note(Harm.LEFT_OPEN);
    }
    operator.runFor(TIMEOUT);
    if (latest().isOpen()) {
      world.note(Harm.LEFT_OPEN);
    }
    if (results.stream().anyMatch(WatchedResult::hasChanged)) {
      world.note(Harm.CHANGED_AFTER_COMPLETION);
    }
  }

  private WatchedResult latest() {
    return results.get(results.size() - 1);
  }
}
