package dev.asynclint.analysis.exec;

import dev.asynclint.analysis.graph.CallGraph;
import dev.asynclint.analysis.graph.Search;
import dev.asynclint.analysis.graph.Site;
import dev.asynclint.analysis.value.Frame;
import dev.asynclint.analysis.value.Scope;
import dev.asynclint.catalogue.Effect;
import dev.asynclint.model.Names;
import java.util.Set;
import java.util.function.Predicate;

/** Knows which frames can reach a wait, a future or a resource, and so must be run. */
final class Relevance {
  private final Predicate<Site> waits;
  private final Set<Frame> relevant;

  Relevance(CallGraph graph, Predicate<Site> waits) {
    this.waits = waits;
    this.relevant =
        new Search<Site>(
                graph,
                edge -> true,
                site ->
                    matters(site, graph.sites().values().scope())
                        ? new Search.Match<>(site, false, 0)
                        : null)
            .summaries(frame -> true)
            .keySet();
  }

  boolean includes(Frame frame) {
    return relevant.contains(frame);
  }

  /** Whether the call is a request, as far as the catalogue or its declaration says. */
  boolean isRequest(Site site) {
    Effect effect = site.effect();
    return (effect == null || effect.isRemote()) && waits.test(site);
  }

  private boolean matters(Site site, Scope scope) {
    Effect effect = site.effect();
    return waits.test(site)
        || scope.opening(site.call()) != null
        || (site.frame().isSource()
            && (effect == Effect.TESTS_DONE
                || effect == Effect.COMPLETES
                || effect == Effect.FAILS
                || effect == Effect.STARTS
                || Names.isFuture(site.call().method().returnType())));
  }
}
