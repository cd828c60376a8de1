package dev.asynclint.runtime.testkit;

import dev.asynclint.runtime.OperatorSettings;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.flink.streaming.api.functions.async.AsyncFunction;

/** The runs of one test, and the choice of the request that misbehaves in each. */
final class Runs<IN, OUT> {
  /** Netty's graceful shutdown alone takes two seconds. */
  private static final Duration LINGERING = Duration.ofSeconds(4);

  private final AsyncFunction<IN, OUT> function;
  private final List<IN> inputs;
  private final List<Backend<?, ?>> backends;
  private final OperatorSettings settings;
  private final Duration patience;
  private final Map<String, Run<OUT>> byName = new LinkedHashMap<>();
  private List<Backend<?, ?>> askedWhenWell = List.of();

  Runs(
      AsyncFunction<IN, OUT> function,
      List<IN> inputs,
      List<Backend<?, ?>> backends,
      OperatorSettings settings,
      Duration patience) {
    this.function = function;
    this.inputs = inputs;
    this.backends = backends;
    this.settings = settings;
    this.patience = patience;
  }

  Map<String, Run<OUT>> byName() {
    return byName;
  }

  Run<OUT> run(OperatorSettings.Mode mode, Scenario scenario) {
    int usual = usualRequest();
    Trial<IN, OUT> trial = trial(mode, new Fault(scenario, null, usual));
    Run<OUT> run = trial.run(backends, lingering());
    int made = trial.asked().size();
    if (scenario == Scenario.SLOW) {
      askedWhenWell = trial.asked();
    } else if (made > 0 && made < usual) {
      // A function that batches or caches made too few requests to meet the fault.
      run = trial(mode, new Fault(scenario, null, made)).run(backends, lingering());
    }
    byName.put(run.name(), run);
    return run;
  }

  /** An early request to each backend, and its last, which is often a second step or a flush. */
  void runOtherFaults() {
    for (Backend<?, ?> backend : backends) {
      int made = Collections.frequency(askedWhenWell, backend);
      Set<Integer> targets =
          new TreeSet<>(made == 0 ? List.of() : List.of(Math.min(Fault.USUAL_REQUEST, made), made));
      if (backends.size() == 1) {
        targets.remove(Math.min(made, usualRequest()));
      }
      for (int target : targets) {
        for (Scenario scenario : List.of(Scenario.FAILING, Scenario.LATE, Scenario.SILENT)) {
          Run<OUT> run =
              trial(settings.mode(), new Fault(scenario, backend, target))
                  .run(backends, lingering());
          byName.put(
              run.name() + ", request " + target + " to backend " + (backends.indexOf(backend) + 1),
              run);
        }
      }
    }
  }

  private int usualRequest() {
    return Math.min(Fault.USUAL_REQUEST, inputs.size());
  }

  private Trial<IN, OUT> trial(OperatorSettings.Mode mode, Fault fault) {
    return new Trial<>(function, inputs, settings.withMode(mode), fault, patience);
  }

  private Duration lingering() {
    return Verdict.leaksThreads(byName.values())
        ? Duration.ZERO
        : Collections.max(List.of(patience, LINGERING));
  }
}
