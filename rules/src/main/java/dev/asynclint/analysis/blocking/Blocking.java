package dev.asynclint.analysis.blocking;

import dev.asynclint.analysis.flow.Trace;
import dev.asynclint.analysis.graph.CallGraph;
import dev.asynclint.analysis.graph.Edge;
import dev.asynclint.analysis.graph.Lane;
import dev.asynclint.analysis.graph.Routes;
import dev.asynclint.analysis.graph.Search;
import dev.asynclint.analysis.graph.Site;
import dev.asynclint.analysis.value.Frame;
import dev.asynclint.catalogue.Effect;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The waits of one entry point, by the thread that they hold up. */
public final class Blocking {
  /**
   * Blocking work that is handed to a pool.
   *
   * @param toHandOff the calls from the entry point to the hand-off
   * @param work the calls from there to the wait
   */
  public record PooledWork(
      Lane.Pool pool, Wait waitsOn, Trace toHandOff, Trace work, boolean doubtful) {}

  private record Task(Lane.Pool pool, Search.Hit<Wait> work) {}

  private final CallGraph graph;
  private final Waits waits;

  public Blocking(CallGraph graph, Waits waits) {
    this.graph = graph;
    this.waits = waits;
  }

  /** One hit for each place in the function's own code; the steps of one request count once. */
  public List<Search.Hit<Wait>> onOperatorThread(Predicate<Wait> kind) {
    return along(Routes.onOperatorThread(graph), kind);
  }

  /** The same, and after them the other waits that the same places lead to. */
  public List<Search.Hit<Wait>> allOnOperatorThread(Predicate<Wait> kind) {
    Routes routes = Routes.onOperatorThread(graph);
    List<Search.Hit<Wait>> hits = along(routes, kind);
    Set<String> callees = new TreeSet<>();
    for (Frame frame : hits.isEmpty() ? Set.<Frame>of() : routes.frames()) {
      for (Site site : graph.sitesIn(frame)) {
        Search.Match<Wait> match = match(site, kind);
        if (match != null && match.what().effect() != Effect.CONNECTS) {
          callees.add(site.call().toString());
        }
      }
    }
    for (String callee : callees) {
      searches(kind, site -> site.call().toString().equals(callee))
          .forEach(search -> hits.addAll(search.fromOwnCode(routes)));
    }
    return hits;
  }

  /** The waits that hold up a non-blocking client's thread. */
  public List<Search.Hit<Wait>> inCallbacks() {
    return along(Routes.inCallbacks(graph), wait -> true);
  }

  private List<Search.Hit<Wait>> along(Routes routes, Predicate<Wait> kind) {
    List<Search.Hit<Wait>> hits = new ArrayList<>();
    searches(kind, site -> true).forEach(search -> hits.addAll(search.fromOwnCode(routes)));
    Set<String> requested = new HashSet<>();
    hits.stream()
        .filter(hit -> hit.what().effect() == Effect.BLOCKS)
        .forEach(hit -> requested.add(hit.what().library()));
    hits.removeIf(
        hit -> hit.what().effect() == Effect.CONNECTS && !requested.add(hit.what().library()));
    return hits;
  }

  public List<PooledWork> onPools() {
    Map<Frame, Search.Hit<Wait>> summaries = new HashMap<>();
    searches(wait -> true, site -> true)
        .forEach(search -> search.summaries(frame -> true).forEach(summaries::putIfAbsent));
    if (summaries.isEmpty()) {
      return List.of();
    }
    Routes routes = Routes.toAll(graph);
    Housekeeping housekeeping = new Housekeeping(graph, routes);
    Map<Site, Task> tasks = new HashMap<>();
    for (Frame frame : graph.frames()) {
      Search.Hit<Wait> work = summaries.get(frame);
      for (Edge edge : work == null ? List.<Edge>of() : graph.edgesInto(frame)) {
        if (work != null
            && edge.lane() instanceof Lane.Pool pool
            && pool.kind() != Lane.Pool.Kind.VIRTUAL
            && !housekeeping.includes(edge.site(), frame)) {
          tasks.putIfAbsent(graph.sites().of(pool.handOff()), new Task(pool, work));
        }
      }
    }
    Search<Task> handOffs =
        new Search<>(
            graph, edge -> !isStrangersChoice(edge.site()), site -> handOff(tasks.get(site), site));
    return handOffs.fromOwnCode(routes).stream()
        .map(
            hit -> {
              Search.Hit<Wait> work = hit.what().work();
              return new PooledWork(
                  hit.what().pool(),
                  work.what(),
                  hit.trace(),
                  work.trace(),
                  hit.doubtful() || work.doubtful());
            })
        .toList();
  }

  private Search.@Nullable Match<Task> handOff(@Nullable Task task, Site site) {
    return task == null || isStrangersChoice(site)
        ? null
        : new Search.Match<>(task, false, task.work().rank());
  }

  /**
   * In a third party's jar, a wait behind a condition is usually start-up, shutdown or back-off,
   * and is ignored. Remote I/O there is still reported, as likely.
   */
  private List<Search<Wait>> searches(Predicate<Wait> kind, Predicate<Site> where) {
    Search.Reach remote =
        new Search.Reach() {
          @Override
          public boolean follows(Edge edge) {
            return edge.lane() == Lane.Plain.CALLER;
          }

          @Override
          public boolean doubts(Edge edge) {
            return edge.guessed() || isStrangersChoice(edge.site());
          }
        };
    Search.Reach local = edge -> remote.follows(edge) && !isStrangersChoice(edge.site());
    return List.of(
        new Search<>(
            graph,
            remote,
            site -> where.test(site) ? match(site, kind.and(Blocking::isRequest)) : null),
        new Search<>(
            graph,
            local,
            site -> where.test(site) ? match(site, kind.and(wait -> !isRequest(wait))) : null));
  }

  private static boolean isRequest(Wait wait) {
    return wait.effect() == Effect.BLOCKS && !wait.guessed();
  }

  private Search.@Nullable Match<Wait> match(Site site, Predicate<Wait> kind) {
    Search.Match<Wait> match = waits.at(site);
    if (match == null || !kind.test(match.what())) {
      return null;
    }
    if (isStrangersChoice(site)) {
      return isRequest(match.what()) ? new Search.Match<>(match.what(), true, match.rank()) : null;
    }
    return match;
  }

  private boolean isStrangersChoice(Site site) {
    return site.frame().isInStrangersJar() && graph.isConditional(site);
  }
}
