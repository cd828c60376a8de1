package dev.asynclint.analysis.blocking;

import dev.asynclint.analysis.graph.CallGraph;
import dev.asynclint.analysis.graph.Edge;
import dev.asynclint.analysis.graph.Lane;
import dev.asynclint.analysis.graph.Routes;
import dev.asynclint.analysis.graph.Search;
import dev.asynclint.analysis.graph.Site;
import dev.asynclint.analysis.trace.Trace;
import dev.asynclint.analysis.value.Frame;
import dev.asynclint.catalogue.Effect;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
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
  private final RecurringWaits waits;

  public Blocking(CallGraph graph, RecurringWaits waits) {
    this.graph = graph;
    this.waits = waits;
  }

  /** A hit for each cause at each place in the function's own code. */
  public List<Search.Hit<Wait>> onOperatorThread(Predicate<Wait> kind) {
    return along(Routes.onOperatorThread(graph), kind);
  }

  /** The waits that hold up a non-blocking client's thread. */
  public List<Search.Hit<Wait>> inCallbacks() {
    return along(Routes.inCallbacks(graph), wait -> true);
  }

  private List<Search.Hit<Wait>> along(Routes routes, Predicate<Wait> kind) {
    return withEachRequestOnce(
        searches(kind).stream()
            .flatMap(search -> search.fromOwnCode(routes, Blocking::causeOf).stream())
            .toList(),
        hit -> hit);
  }

  /**
   * Connecting and committing are steps of a request. With no request of their library in sight,
   * the first of them in each method stands for it.
   */
  private static <T> List<T> withEachRequestOnce(List<T> all, Function<T, Search.Hit<Wait>> hitOf) {
    Set<String> requested = new HashSet<>();
    all.stream()
        .map(each -> hitOf.apply(each).what())
        .filter(wait -> wait.effect() == Effect.BLOCKS)
        .forEach(wait -> requested.add(wait.library()));
    Set<List<String>> connected = new HashSet<>();
    List<T> kept = new ArrayList<>();
    for (T each : all) {
      Search.Hit<Wait> hit = hitOf.apply(each);
      String library = hit.what().library();
      if (hit.what().effect() != Effect.CONNECTS
          || (!requested.contains(library)
              && connected.add(List.of(library, hit.trace().last().holder())))) {
        kept.add(each);
      }
    }
    return kept;
  }

  /** One for each cause at each hand-off. */
  public List<PooledWork> onPools() {
    Map<Site, List<Task>> tasks = tasksByHandOff();
    if (tasks.isEmpty()) {
      return List.of();
    }
    Search<List<Task>> handOffs =
        new Search<>(
            graph, edge -> !isStrangersChoice(edge.site()), site -> handOff(tasks.get(site), site));
    List<PooledWork> all = new ArrayList<>();
    for (Search.Hit<List<Task>> hit : handOffs.fromOwnCode(Routes.toAll(graph), Search.Hit::what)) {
      for (Task task : hit.what()) {
        Search.Hit<Wait> work = task.work();
        all.add(
            new PooledWork(
                task.pool(),
                work.what(),
                hit.trace(),
                work.trace(),
                hit.doubtful() || work.doubtful()));
      }
    }
    return all;
  }

  private Map<Site, List<Task>> tasksByHandOff() {
    List<Edge> toPools =
        graph.frames().stream()
            .flatMap(frame -> graph.edgesInto(frame).stream())
            .filter(
                edge ->
                    edge.lane() instanceof Lane.Pool pool && pool.kind() != Lane.Pool.Kind.VIRTUAL)
            .toList();
    if (toPools.isEmpty()) {
      return Map.of();
    }
    List<Function<Frame, List<Search.Hit<Wait>>>> work =
        searches(wait -> true).stream()
            .map(search -> search.byCause(frame -> true, Blocking::causeOf))
            .toList();
    Housekeeping housekeeping = new Housekeeping(graph, Routes.toAll(graph));
    Map<Site, List<Task>> tasks = new HashMap<>();
    for (Edge edge : toPools) {
      Lane.Pool pool = (Lane.Pool) edge.lane();
      List<Task> handed =
          work.stream()
              .flatMap(search -> search.apply(edge.target()).stream())
              .map(hit -> new Task(pool, hit))
              .toList();
      if (!handed.isEmpty() && !housekeeping.includes(edge.site(), edge.target())) {
        tasks
            .computeIfAbsent(graph.sites().of(pool.handOff()), unused -> new ArrayList<>())
            .addAll(handed);
      }
    }
    tasks.replaceAll((site, handed) -> withEachRequestOnce(handed, Task::work));
    return tasks;
  }

  private Search.@Nullable Match<List<Task>> handOff(@Nullable List<Task> tasks, Site site) {
    return tasks == null || isStrangersChoice(site)
        ? null
        : new Search.Match<>(tasks, false, tasks.get(0).work().rank());
  }

  /**
   * In a third party's jar, a wait behind a condition is usually start-up, shutdown or back-off,
   * and is ignored. Remote I/O there is still reported, as likely.
   */
  private List<Search<Wait>> searches(Predicate<Wait> kind) {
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
        new Search<>(graph, remote, site -> match(site, kind.and(Blocking::isRequest))),
        new Search<>(graph, local, site -> match(site, kind.and(wait -> !isRequest(wait)))));
  }

  private static String causeOf(Search.Hit<Wait> hit) {
    return hit.trace().last().cause();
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
