package dev.asynclint.runtime.testkit;

import dev.asynclint.runtime.AsyncOperator;
import dev.asynclint.runtime.OperatorSettings;
import dev.asynclint.runtime.VirtualClock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.apache.flink.streaming.api.functions.async.AsyncFunction;
import org.jspecify.annotations.Nullable;

/** Carries out one run. */
final class Trial<IN, OUT> {

  private static final Duration REAL_TIME_LIMIT = Duration.ofMinutes(1);

  private final List<IN> inputs;
  private final OperatorSettings settings;
  private final Scenario scenario;
  private final Duration patience;
  private final boolean overridesTimeout;
  private final VirtualClock time = new VirtualClock();
  private final Journal journal = new Journal();
  private final Simulation simulation;
  private final AsyncOperator<IN, OUT> operator;
  private final List<@Nullable OUT> outputs = Collections.synchronizedList(new ArrayList<>());
  private volatile @Nullable Throwable failure;

  Trial(
      AsyncFunction<IN, OUT> function,
      List<IN> inputs,
      OperatorSettings settings,
      Scenario scenario,
      Duration patience) {
    this.inputs = inputs;
    this.settings = settings;
    this.scenario = scenario;
    this.patience = patience;
    this.overridesTimeout = overridesTimeout(function);
    this.simulation = new Simulation(time, journal, patience);
    // Object reuse copies each input, so a function that changes one does not spoil the next run.
    this.operator =
        new AsyncOperator<>(
            function,
            settings.withObjectReuse(),
            simulation,
            (value, timestamp) -> outputs.add(value));
    operator.trace(journal::note);
  }

  Run<OUT> run(List<Backend<?, ?>> backends) {

    Crew crew =
        new Crew(
            this::operate,
            journal,
            client ->
                new Service(time, scenario, inputs, settings.timeoutMillis(), journal, client));
    try {
      backends.forEach(backend -> backend.attach(crew.service()));
      crew.start();
      boolean ended = simulation.drive(crew, crew.service(), REAL_TIME_LIMIT.plus(patience));
      // What follows from stopping a stuck run is not part of it.
      String stuckAt = ended ? null : ThreadStates.userFrame(crew.operator().getStackTrace());
      Run<OUT> run =
          new Run<>(
              settings.mode(),
              scenario,
              Collections.unmodifiableList(new ArrayList<>(outputs)),
              failure,
              List.of(),
              journal.trace(),
              crew.service().requests(),
              operator.metrics());
      List<String> threadsLeft = crew.dismiss(patience);
      return new Diagnosis<>(run, inputs, journal)
          .conclude(stuckAt, ended ? threadsLeft : List.of(), overridesTimeout);
    } catch (InterruptedException e) {
      crew.operator().interrupt();
      Thread.currentThread().interrupt();
      throw new IllegalStateException("The run was interrupted", e);
    } finally {
      backends.forEach(backend -> backend.detach(crew.service()));
    }
  }

  private void operate() {
    try (operator) {
      operator.open();
      inputs.forEach(operator::process);
      // The end of input would cut retries short, and an unbounded job never sees it.
      operator.runUntilEmitted();
    } catch (RuntimeException | Error e) {
      failure = e;
    }
  }

  private static boolean overridesTimeout(AsyncFunction<?, ?> function) {
    return Arrays.stream(function.getClass().getMethods())
        .noneMatch(
            method ->
                method.getName().equals("timeout")
                    && method.getDeclaringClass() == AsyncFunction.class);
  }
}
