package dev.asynclint.analysis.graph;

import dev.asynclint.analysis.value.Frame;
import dev.asynclint.analysis.value.Value;
import dev.asynclint.analysis.value.Values;
import dev.asynclint.catalogue.Effect;
import dev.asynclint.model.Call;
import dev.asynclint.model.Expr;
import dev.asynclint.model.Node;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Looks downstream: what an entry point does with each future. */
public final class Consumers {
  private final Sites sites;
  private final Values values;
  private final Map<Value, List<Site>> chained = new HashMap<>();

  private final Set<Value> escaped = new HashSet<>();

  Consumers(Sites sites, CallGraph graph) {
    this.sites = sites;
    this.values = sites.values();
    escaped.addAll(values.returnedBy(graph.root()));
    for (Frame frame : graph.frames()) {
      graph.sitesIn(frame).forEach(this::index);
      for (Node node : frame.body().nodes()) {
        if (node instanceof Expr.Assign assign && !(assign.target() instanceof Expr.Local)) {
          escaped.addAll(values.of(assign.value(), frame));
        }
      }
    }
  }

  /** The stages, adapters and combinations that follow any of the futures, directly or not. */
  public Set<Site> downstream(Collection<Value> futures) {
    Set<Site> found = new LinkedHashSet<>();
    Deque<Value> pending = new ArrayDeque<>(futures);
    while (!pending.isEmpty()) {
      for (Site next : chained.getOrDefault(pending.remove(), List.of())) {
        if (found.add(next)) {
          pending.add(next.returned());
        }
      }
    }
    return found;
  }

  /** Whether the future is waited for, stored, or given to code that may attach more stages. */
  public boolean escapes(Value future) {
    return escaped.contains(future);
  }

  private void index(Site site) {
    Call call = site.call();
    Frame frame = site.frame();
    Effect effect = site.effect();
    Set<Value> inputs = new LinkedHashSet<>(sites.futures().inputs(call, frame));
    inputs.addAll(sites.futures().composed(site.returned()));
    inputs.forEach(input -> chained.computeIfAbsent(input, unused -> new ArrayList<>()).add(site));
    boolean completes =
        effect == Effect.COMPLETES || effect == Effect.FAILS || effect == Effect.STARTS;
    if (!completes
        && inputs.isEmpty()
        && effect != Effect.HARMLESS
        && effect != Effect.TESTS_DONE
        && losesSight(site)) {
      call.children().forEach(operand -> escaped.addAll(values.of(operand, frame)));
      site.handlers().forEach(handler -> escaped.addAll(values.returnedBy(handler.frame())));
    }
  }

  private static boolean losesSight(Site site) {
    return site.targets().unseen()
        || site.targets().frames().stream()
            .anyMatch(target -> target.isApproximate() || !target.isSource());
  }
}
