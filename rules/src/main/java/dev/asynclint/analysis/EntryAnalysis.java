package dev.asynclint.analysis;

import dev.asynclint.analysis.blocking.Blocking;
import dev.asynclint.analysis.blocking.RecurringWaits;
import dev.asynclint.analysis.blocking.Waits;
import dev.asynclint.analysis.exec.Access;
import dev.asynclint.analysis.exec.Execution;
import dev.asynclint.analysis.exec.Observations;
import dev.asynclint.analysis.frequency.Frequencies;
import dev.asynclint.analysis.function.EntryPoint;
import dev.asynclint.analysis.graph.CallGraph;
import dev.asynclint.analysis.graph.Frequency;
import dev.asynclint.analysis.graph.Routes;
import dev.asynclint.analysis.graph.Site;
import dev.asynclint.analysis.value.Callees;
import dev.asynclint.analysis.value.Scope;
import dev.asynclint.model.Call;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The analyses of one entry point, or of one method of the life cycle. */
public final class EntryAnalysis {
  private final EntryPoint entryPoint;
  private final CallGraph withSetUp;
  private final Waits waits;
  private final Lazy<Observations> observed = new Lazy<>(this::execute);
  private final Lazy<Frequencies> frequencies = new Lazy<>(() -> new Frequencies(observed()));
  private final Lazy<CallGraph> graph = new Lazy<>(this::withoutSetUp);

  EntryAnalysis(EntryPoint entryPoint, CallGraph withSetUp) {
    this.entryPoint = entryPoint;
    this.withSetUp = withSetUp;
    this.waits = new Waits(withSetUp.sites().values());
  }

  public EntryPoint entryPoint() {
    return entryPoint;
  }

  /** What runs for record after record. */
  public CallGraph graph() {
    return graph.get();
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
    return observed.get();
  }

  /** That of the rarest call on the way to it. */
  public Frequency frequencyOf(Access access) {
    Stream<Frequency> all = access.route.stream().map(frequencies.get()::of);
    return all.min(Enum::compareTo).orElse(Frequency.EACH_RECORD);
  }

  public Routes routes() {
    return Routes.toAll(graph());
  }

  /** The flag says whether a failed result ends the job. */
  public Blocking blocking(boolean failureIsFinal) {
    return new Blocking(
        graph(),
        new RecurringWaits(waits, graph(), observed(), frequencies.get(), failureIsFinal),
        observed());
  }

  /** Why a limit may have hidden a fault from the analyses that have run. */
  Optional<String> abridgement() {
    Callees callees = withSetUp.sites().values().callees();
    if (observed.ifKnown().filter(Observations::isAbridged).isPresent()) {
      return Optional.of(entryPoint.name() + " has too many paths to follow each one");
    }
    Stream<Call> calls = withSetUp.allSites().stream().map(Site::call).filter(callees::hasTooMany);
    return calls.findFirst().map(call -> call + " has too many implementations to follow");
  }

  /** How often a call runs is worked out only on the way to a wait, a resource or a future. */
  private CallGraph withoutSetUp() {
    Scope scope = withSetUp.sites().values().scope();
    Predicate<Site> costs =
        site -> waits.mayWait(site) || site.handlesAFuture() || scope.opening(site.call()) != null;
    Set<Site> asked = new HashSet<>();
    withSetUp
        .framesLeadingTo(costs)
        .forEach(to -> withSetUp.edgesInto(to).forEach(edge -> asked.add(edge.site())));
    Predicate<Site> matters =
        costs.or(asked::contains).or(it -> it.call().isNew() || observed().rulesOut(it));
    return withSetUp.recurring(
        it -> matters.test(it) ? frequencies.get().of(it) : Frequency.EACH_RECORD);
  }

  private Observations execute() {
    return Execution.of(entryPoint, withSetUp, waits::mayWait);
  }
}
