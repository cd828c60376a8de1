package dev.asynclint.analysis;

import dev.asynclint.analysis.blocking.Blocking;
import dev.asynclint.analysis.blocking.RecurringWaits;
import dev.asynclint.analysis.blocking.Waits;
import dev.asynclint.analysis.exec.Execution;
import dev.asynclint.analysis.exec.Observations;
import dev.asynclint.analysis.frequency.Frequencies;
import dev.asynclint.analysis.function.EntryPoint;
import dev.asynclint.analysis.graph.CallGraph;
import dev.asynclint.analysis.graph.Holders;
import dev.asynclint.analysis.graph.Routes;
import dev.asynclint.analysis.result.Completions;
import dev.asynclint.analysis.result.ResultUses;
import org.jspecify.annotations.Nullable;

/** The analyses of one entry point. */
public final class EntryAnalysis {
  private final EntryPoint entryPoint;
  private final CallGraph withSetUp;
  private final Waits waits;
  private final Attempt<Execution> execution;
  private @Nullable Frequencies frequencies;
  private @Nullable CallGraph graph;
  private @Nullable Routes routes;
  private @Nullable Holders holders;
  private @Nullable ResultUses resultUses;

  EntryAnalysis(EntryPoint entryPoint, CallGraph withSetUp) {
    this.entryPoint = entryPoint;
    this.withSetUp = withSetUp;
    this.waits = new Waits(withSetUp);
    this.execution = new Attempt<>(() -> new Execution(entryPoint, withSetUp, waits::mayWait));
  }

  public EntryPoint entryPoint() {
    return entryPoint;
  }

  /** What runs for record after record. */
  public CallGraph graph() {
    if (graph == null) {
      graph = withSetUp.recurring(frequencies()::of);
    }
    return graph;
  }

  public CallGraph graphWithSetUp() {
    return withSetUp;
  }

  /** Whether any call within reach can wait, which is quick to tell. */
  public boolean mayWait() {
    return withSetUp.allSites().stream().anyMatch(waits::mayWait);
  }

  /** What the paths of one record show. */
  public Observations observed() {
    return execution.get().observed();
  }

  public Frequencies frequencies() {
    if (frequencies == null) {
      frequencies = new Frequencies(execution.get(), withSetUp.sites().values().scope());
    }
    return frequencies;
  }

  public Routes routes() {
    if (routes == null) {
      routes = Routes.toAll(graph());
    }
    return routes;
  }

  public Holders holders() {
    if (holders == null) {
      holders =
          new Holders(graph(), !entryPoint.returnsResult() && entryPoint.resultParameter() > 0);
    }
    return holders;
  }

  public Completions completions() {
    return new Completions(entryPoint, graph());
  }

  public ResultUses resultUses() {
    if (resultUses == null) {
      resultUses = new ResultUses(completions());
    }
    return resultUses;
  }

  /**
   * The flag says whether a failed result ends the job, so that a wait on the way to it is no harm.
   */
  public Blocking blocking(boolean failureIsFinal) {
    return new Blocking(
        graph(),
        new RecurringWaits(waits, graph(), execution.get(), frequencies(), failureIsFinal));
  }
}
