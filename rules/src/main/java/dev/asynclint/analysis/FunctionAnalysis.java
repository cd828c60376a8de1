package dev.asynclint.analysis;

import dev.asynclint.analysis.blocking.Blocking;
import dev.asynclint.analysis.confidence.Assumption;
import dev.asynclint.analysis.confidence.Confidence;
import dev.asynclint.analysis.exec.Defect;
import dev.asynclint.analysis.function.EntryPoint;
import dev.asynclint.analysis.function.Instances;
import dev.asynclint.analysis.function.LifeCycle;
import dev.asynclint.analysis.function.UserFunction;
import dev.asynclint.analysis.function.Wirings;
import dev.asynclint.analysis.graph.CallGraph;
import dev.asynclint.analysis.graph.Sites;
import dev.asynclint.analysis.result.Completions;
import dev.asynclint.analysis.value.Frame;
import dev.asynclint.analysis.value.Frames;
import dev.asynclint.analysis.value.Scope;
import dev.asynclint.analysis.value.Value;
import dev.asynclint.analysis.value.Values;
import dev.asynclint.catalogue.Effect;
import dev.asynclint.catalogue.Meaning;
import dev.asynclint.model.Closure;
import dev.asynclint.model.Method;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All that is known about one async function. Each part is worked out when first asked for. */
public final class FunctionAnalysis {
  /** Beyond this, {@code open} is in the workings of some client. */
  private static final int OPEN_DEPTH = 4;

  /** A release that is missed would be a false finding, so it is sought further. */
  private static final int CLOSE_DEPTH = 12;

  private final UserFunction function;
  private final List<Wirings.Wiring> wirings;
  private final Wirings allWirings;
  private final Sites sites;
  private final Map<Method, CallGraph> lifeCycleGraphs = new HashMap<>();
  private final Attempt<List<EntryAnalysis>> entries = new Attempt<>(this::findEntryPoints);

  public FunctionAnalysis(UserFunction function, Scope scope, Wirings allWirings) {
    this.function = function;
    this.allWirings = allWirings;
    this.wirings = allWirings.of(function);
    this.sites = new Sites(function, new Values(scope, this::constructions));
  }

  public UserFunction function() {
    return function;
  }

  public Values values() {
    return sites.values();
  }

  public Scope scope() {
    return sites.values().scope();
  }

  /** The calls in the sources that put the function into a job. */
  public List<WiringAnalysis> wirings() {
    return wirings.stream().map(wiring -> new WiringAnalysis(wiring, scope(), allWirings)).toList();
  }

  public LifeCycle lifeCycle() {
    return new LifeCycle(function, scope());
  }

  /** What runs when Flink calls a method of the life cycle. */
  public CallGraph graphOf(Method method) {
    return lifeCycleGraphs.computeIfAbsent(
        method,
        unused ->
            CallGraph.near(
                sites,
                values().frames().of(method, new Value.Self(function.type()), List.of()),
                method.name().equals("close") ? CLOSE_DEPTH : OPEN_DEPTH));
  }

  /** All that runs on the task, from the life cycle and for each record. */
  public List<CallGraph> graphsOnTheTask() {
    return Stream.concat(
            lifeCycle().called().stream().map(this::graphOf),
            entryPoints().stream().map(EntryAnalysis::graphWithSetUp))
        .toList();
  }

  public List<EntryAnalysis> entryPoints() {
    return entries.get();
  }

  private List<EntryAnalysis> findEntryPoints() {
    return function.entryPoints().stream()
        .map(entry -> new EntryAnalysis(entry, new CallGraph(sites, rootOf(entry))))
        .toList();
  }

  /**
   * The operator's capacity, where every job in the sources gives the function the same constant.
   */
  public @Nullable Integer capacity() {
    Set<Optional<Integer>> capacities =
        wirings.stream()
            .map(wiring -> Optional.ofNullable(wiring.capacity()))
            .collect(Collectors.toSet());
    return capacities.size() == 1 ? capacities.iterator().next().orElse(null) : null;
  }

  /** Whether every job in the sources turns the operator's timeout off. */
  public boolean neverTimesOut() {
    return !wirings.isEmpty() && wirings().stream().allMatch(WiringAnalysis::hasNoTimer);
  }

  /** Whether {@code timeout} can complete a record with something other than a failure. */
  public boolean hasTimeoutFallback() {
    return timeouts()
        .map(EntryAnalysis::graph)
        .flatMap(graph -> graph.allSites().stream())
        .anyMatch(site -> site.effect() == Effect.COMPLETES);
  }

  /** Whether {@code timeout} passes a failure to the result, as the default does. */
  public boolean timeoutFails() {
    return function.timeoutOverride() == null
        || timeouts()
            .anyMatch(
                entry ->
                    entry.graph().allSites().stream()
                        .anyMatch(
                            site ->
                                site.effect() == Effect.FAILS
                                    && entry.completions().settles(site)));
  }

  /**
   * Whether a record that is never answered surely fails the job, so that failing it sooner changes
   * nothing else. That takes every use of the function to be in sight, which a table function's
   * never is: the planner wires it, with the retries and the timeout that the query sets.
   */
  public boolean failsWhenUnanswered() {
    boolean isOverridden =
        function.closure() == null
            && scope().program().subtypesOf(function.type().name()).stream()
                .anyMatch(type -> type != function.type());
    return !wirings.isEmpty()
        && wirings().stream()
            .allMatch(
                wiring ->
                    !wiring.retries() && wiring.timeoutMillis() != null && !wiring.hasNoTimer())
        && !isOverridden
        && !instances().areHandedOn()
        && !function.type().isPartlyUnknown()
        && timeoutFails()
        && !hasTimeoutFallback()
        && timeouts().allMatch(FunctionAnalysis::answersInSight);
  }

  /**
   * A request that {@code timeout} cancels is its to answer for: its handler may ignore the
   * cancellation, and if it does, {@code timeout} must complete the result.
   */
  public List<Defect> defects(EntryAnalysis entry, Defect.Kind kind) {
    boolean timeoutCancels =
        timeouts()
            .flatMap(timeout -> timeout.graphWithSetUp().allSites().stream())
            .anyMatch(site -> scope().meaning(site.call()) == Meaning.CANCELS);
    Map<Assumption, Confidence> overrides = new EnumMap<>(Assumption.class);
    if (timeoutCancels) {
      overrides.put(Assumption.CANCELLATION, Confidence.UNFOUNDED);
    }
    if (timeoutCancels
        && entryPoints().stream()
            .anyMatch(each -> each.observed().leavesOpenOn(Assumption.CANCELLATION))) {
      overrides.put(Assumption.LEFT_TO_THE_REQUEST, Confidence.CERTAIN);
    }
    return entry.observed().defects(overrides).stream()
        .filter(defect -> defect.kind() == kind)
        .toList();
  }

  public Blocking blocking(EntryAnalysis entry) {
    return entry.blocking(
        function.isDataStream() && wirings().stream().noneMatch(WiringAnalysis::retries));
  }

  public Instances instances() {
    return new Instances(function, scope().program());
  }

  private static boolean answersInSight(EntryAnalysis timeout) {
    return !timeout.observed().leavesOpen()
        && timeout.graph().allSites().stream()
            .filter(site -> site.targets().unseen() && site.effect() == null)
            .noneMatch(
                site ->
                    site.call().arguments().stream()
                        .anyMatch(given -> timeout.resultUses().mentions(given, site.frame())));
  }

  /** Whether {@code timeout} can complete the result with an empty collection. */
  public boolean timeoutEmitsNothing() {
    return timeouts()
        .map(EntryAnalysis::completions)
        .anyMatch(
            all ->
                all.all().stream()
                    .anyMatch(site -> all.isEmpty(Completions.valueOf(site), site.frame())));
  }

  private Stream<EntryAnalysis> timeouts() {
    return entryPoints().stream().filter(entry -> entry.entryPoint().isTimeout());
  }

  private Frame rootOf(EntryPoint entry) {
    List<Set<Value>> arguments =
        new ArrayList<>(Collections.nCopies(entry.resultParameter() + 1, Set.of()));
    if (!entry.returnsResult()) {
      arguments.set(entry.resultParameter(), Set.of(new Value.Result()));
    }
    Frames frames = sites.values().frames();
    Closure closure = function.closure();
    Value self =
        closure == null
            ? new Value.Self(function.type())
            : new Value.Lambda(closure, frames.unbound(closure.host()));
    return frames.of(entry.code(), self, arguments);
  }

  /** Empty unless every wiring shows how the function is made. */
  public List<Value.Made> constructions(Values values) {
    List<Value.Made> made = new ArrayList<>();
    for (Wirings.Wiring wiring : wirings) {
      for (Value origin : values.of(wiring.function(), values.frames().unbound(wiring.host()))) {
        if (origin.type() == function.type()) {
          if (!(origin instanceof Value.Made one)) {
            return List.of();
          }
          made.add(one);
        }
      }
    }
    return made;
  }
}
