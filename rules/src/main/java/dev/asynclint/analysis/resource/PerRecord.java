package dev.asynclint.analysis.resource;

import dev.asynclint.analysis.EntryAnalysis;
import dev.asynclint.analysis.graph.CallGraph;
import dev.asynclint.analysis.graph.Edge;
import dev.asynclint.analysis.graph.Handler.Trigger;
import dev.asynclint.analysis.graph.Lane;
import dev.asynclint.analysis.graph.Routes;
import dev.asynclint.analysis.graph.Site;
import dev.asynclint.analysis.value.Scope;
import dev.asynclint.catalogue.Effect;
import dev.asynclint.catalogue.Entry;
import dev.asynclint.model.Call;
import dev.asynclint.model.Expr;
import dev.asynclint.model.Node;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the resources that are made anew for each record. */
public final class PerRecord {
  private final EntryAnalysis entry;
  private final CallGraph graph;
  private final Scope scope;
  private final Routes routes;

  private PerRecord(EntryAnalysis entry) {
    this.entry = entry;
    this.graph = entry.graphWithSetUp();
    this.scope = graph.sites().values().scope();
    this.routes = Routes.toAll(graph);
  }

  public static List<Resource> in(EntryAnalysis entry) {
    PerRecord search = new PerRecord(entry);
    return search.graph.allSites().stream().map(search::madeAt).filter(Objects::nonNull).toList();
  }

  private @Nullable Resource madeAt(Site site) {
    Entry opening = scope.opening(site.call());
    if (opening == null
        || opening.effect() == Effect.BORROWS
        || site.frame().isInStrangersJar()
        || routes.isDoubtful(site.frame())
        || graph.isDoubtful(site)
        || sharesAnothersPools(site)) {
      return null;
    }
    List<Edge> route = routes.edgesTo(site.frame());
    Custody custody = new Custody(site, graph);
    boolean isKept =
        isKept(custody)
            || graph.allSites().stream()
                .anyMatch(
                    child ->
                        scope.opening(child.call()) != null
                            && child.call().children().stream()
                                .anyMatch(part -> custody.is(part, child.frame()))
                            && isKept(new Custody(child, graph)));
    boolean nowAndThen =
        route.stream().anyMatch(this::isOccasional)
            || scope.nesting(site.frame()).dependsOnState(site.call())
            || !site.frame().isSource();
    boolean everyTime =
        entry.graph().runs(site)
            && (entry.graph().isDoubtful(site)
                ? !isKept && isRearmed(site)
                : !(isKept && nowAndThen));
    return everyTime ? new Resource(site, opening.what(), routes.to(site), custody.fields()) : null;
  }

  private static boolean isKept(Custody custody) {
    return custody.isLongLived() || custody.escapes();
  }

  /** As a cache's loader, a failure handler or a branch on some field is. */
  private boolean isOccasional(Edge edge) {
    Site site = edge.site();
    return scope.nesting(site.frame()).dependsOnState(site.call())
        || site.handlers().stream()
            .anyMatch(
                handler ->
                    handler.frame() == edge.target()
                        && (handler.trigger() != Trigger.SUCCESS
                            || handler.lane() == Lane.Plain.UNKNOWN
                            || site.effect() == Effect.LOADS
                            || site.effect() == Effect.CALLS_MAYBE));
  }

  /** What looks like one-time set-up runs again once the field that guards it is cleared. */
  private boolean isRearmed(Site site) {
    List<Node> tested =
        scope.nesting(site.frame()).guardsOf(site.call()).stream()
            .flatMap(guard -> guard.descendants().stream())
            .toList();
    return tested.stream()
        .flatMap(
            node ->
                node instanceof Expr.FieldRead read
                    ? graph.stores().getOrDefault(read.field(), List.of()).stream()
                    : Stream.empty())
        .anyMatch(
            store ->
                store.assignment().value() instanceof Expr.Literal cleared
                    && (cleared.value() == null || cleared.value().equals(false)));
  }

  /** As OkHttp's {@code client.newBuilder().build()} does. */
  private boolean sharesAnothersPools(Site site) {
    return scope.nesting(site.frame()).partsOf(site.call()).stream()
        .anyMatch(
            part ->
                part instanceof Call call
                    && call.receiver() != null
                    && call.method().name().equals("newBuilder"));
  }
}
