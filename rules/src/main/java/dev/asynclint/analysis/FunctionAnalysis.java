package dev.asynclint.analysis;

import dev.asynclint.analysis.function.AsyncFunction;
import dev.asynclint.analysis.function.EntryPoint;
import dev.asynclint.analysis.function.Wirings;
import dev.asynclint.analysis.graph.CallGraph;
import dev.asynclint.analysis.graph.Sites;
import dev.asynclint.analysis.value.Frame;
import dev.asynclint.analysis.value.Frames;
import dev.asynclint.analysis.value.Scope;
import dev.asynclint.analysis.value.Value;
import dev.asynclint.analysis.value.Values;
import dev.asynclint.catalogue.Effect;
import dev.asynclint.model.Closure;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** All that is known about one async function. Each part is worked out when first asked for. */
public final class FunctionAnalysis {
  private final AsyncFunction function;
  private final List<Wirings.Wiring> wirings;
  private final Sites sites;
  private final Map<EntryPoint, EntryAnalysis> entries = new LinkedHashMap<>();

  public FunctionAnalysis(AsyncFunction function, Scope scope, Wirings allWirings) {
    this.function = function;
    this.wirings = allWirings.of(function);
    this.sites = new Sites(function, new Values(scope, this::constructions));
  }

  public AsyncFunction function() {
    return function;
  }

  public List<EntryAnalysis> entryPoints() {
    return function.entryPoints().stream()
        .map(
            entry ->
                entries.computeIfAbsent(
                    entry, e -> new EntryAnalysis(e, new CallGraph(sites, rootOf(e)))))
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

  /** Whether {@code timeout} can complete a record with something other than a failure. */
  public boolean hasTimeoutFallback() {
    return entryPoints().stream()
        .filter(entry -> entry.entryPoint().isTimeout())
        .map(EntryAnalysis::graph)
        .flatMap(graph -> graph.frames().stream().flatMap(frame -> graph.sitesIn(frame).stream()))
        .anyMatch(site -> site.effect() == Effect.COMPLETES);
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
  private List<Value.Made> constructions(Values values) {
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
