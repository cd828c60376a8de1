package dev.asynclint.analysis.graph;

import dev.asynclint.analysis.flow.Trace;
import dev.asynclint.analysis.function.UserFunction;
import dev.asynclint.analysis.value.Frame;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Finds the calls of some kind that an entry point reaches, each by its most certain route. */
public final class Search<T> {
  /**
   * What a search looks for at one site.
   *
   * @param rank among equally certain routes from one place, the lowest rank is shown
   */
  public record Match<T>(T what, boolean doubtful, int rank) {}

  /** A route and what lies at its end. */
  public record Hit<T>(T what, Trace trace, boolean doubtful, int rank) {
    Hit<T> after(Edge edge, boolean doubt) {
      return new Hit<>(what, trace.after(edge.site().step()), doubtful || doubt, rank);
    }

    Hit<T> from(Frame frame, Routes routes) {
      return new Hit<>(
          what, routes.prefix(frame, trace), doubtful || routes.isDoubtful(frame), rank);
    }
  }

  /** Which edges a search follows. */
  public interface Reach {
    boolean follows(Edge edge);

    default boolean doubts(Edge edge) {
      return edge.guessed();
    }
  }

  private record Queued<T>(Frame frame, Object cause, Hit<T> hit, int order) {}

  private final Comparator<Hit<T>> best =
      Comparator.<Hit<T>, Boolean>comparing(Hit::doubtful)
          .thenComparing(Hit::rank)
          .thenComparing(hit -> hit.trace().length());

  private final CallGraph graph;
  private final Reach reach;
  private final Function<Site, @Nullable Match<T>> matcher;
  private final Function<Site, Object> causes;

  /** A search for which any match is as good as another. */
  public Search(CallGraph graph, Reach reach, Function<Site, @Nullable Match<T>> matcher) {
    this(graph, reach, matcher, site -> "");
  }

  /** A search in which a match hides only those with an equal cause. */
  public Search(
      CallGraph graph,
      Reach reach,
      Function<Site, @Nullable Match<T>> matcher,
      Function<Site, Object> causes) {
    this.graph = graph;
    this.reach = reach;
    this.matcher = matcher;
    this.causes = causes;
  }

  /** The best hit of every frame that leads to a match through the given frames alone. */
  public Map<Frame, Hit<T>> summaries(Predicate<Frame> within) {
    Map<Frame, Hit<T>> summaries = new HashMap<>();
    byCause(within).forEach((frame, hits) -> summaries.put(frame, hits.values().iterator().next()));
    return summaries;
  }

  /** The same frames, with one hit for each cause, the best first. */
  public Map<Frame, Map<Object, Hit<T>>> byCause(Predicate<Frame> within) {
    Queue<Queued<T>> queue =
        new PriorityQueue<>(
            Comparator.<Queued<T>, Hit<T>>comparing(Queued::hit, best)
                .thenComparing(Queued::order));
    int order = 0;
    for (Frame frame : graph.frames()) {
      for (Site site : within.test(frame) ? graph.sitesIn(frame) : List.<Site>of()) {
        Hit<T> hit = hitAt(site);
        if (hit != null) {
          queue.add(new Queued<>(frame, causes.apply(site), hit, order++));
        }
      }
    }
    Map<Frame, Map<Object, Hit<T>>> summaries = new HashMap<>();
    while (!queue.isEmpty()) {
      Queued<T> next = queue.remove();
      Map<Object, Hit<T>> known =
          summaries.computeIfAbsent(next.frame(), unused -> new LinkedHashMap<>());
      if (known.putIfAbsent(next.cause(), next.hit()) == null) {
        for (Edge edge : graph.edgesInto(next.frame())) {
          if (within.test(edge.site().frame()) && reach.follows(edge)) {
            Hit<T> longer = next.hit().after(edge, reach.doubts(edge));
            queue.add(new Queued<>(edge.site().frame(), next.cause(), longer, order++));
          }
        }
      }
    }
    return summaries;
  }

  /**
   * For each call in the function's own code that is a match, or leaves for one: a hit for each
   * cause, the best first.
   */
  public List<Hit<T>> fromOwnCode(Routes routes) {
    UserFunction function = graph.sites().function();
    Map<Frame, Map<Object, Hit<T>>> helpers = byCause(frame -> !function.owns(frame.code().span()));
    List<Hit<T>> hits = new ArrayList<>();
    for (Frame start : routes.starts()) {
      helpers
          .getOrDefault(start, Map.of())
          .values()
          .forEach(hit -> hits.add(hit.from(start, routes)));
    }
    for (Frame frame : routes.frames()) {
      for (Site site :
          function.owns(frame.code().span()) ? graph.sitesIn(frame) : List.<Site>of()) {
        hitsFrom(site, helpers).forEach(hit -> hits.add(hit.from(frame, routes)));
      }
    }
    return hits;
  }

  private List<Hit<T>> hitsFrom(Site site, Map<Frame, Map<Object, Hit<T>>> helpers) {
    List<Map.Entry<Object, Hit<T>>> candidates = new ArrayList<>();
    Hit<T> own = hitAt(site);
    if (own != null) {
      candidates.add(Map.entry(causes.apply(site), own));
    }
    for (Edge edge : graph.edgesFrom(site)) {
      Map<Object, Hit<T>> deeper = helpers.get(edge.target());
      if (deeper != null && reach.follows(edge)) {
        deeper.forEach(
            (cause, hit) -> candidates.add(Map.entry(cause, hit.after(edge, reach.doubts(edge)))));
      }
    }
    candidates.sort(Map.Entry.comparingByValue(best));
    Map<Object, Hit<T>> hits = new LinkedHashMap<>();
    candidates.forEach(each -> hits.putIfAbsent(each.getKey(), each.getValue()));
    return List.copyOf(hits.values());
  }

  private @Nullable Hit<T> hitAt(Site site) {
    Match<T> match = matcher.apply(site);
    return match == null
        ? null
        : new Hit<>(
            match.what(),
            Trace.of(site.step()),
            match.doubtful() || graph.isDoubtful(site),
            match.rank());
  }
}
