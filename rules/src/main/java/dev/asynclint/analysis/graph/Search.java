package dev.asynclint.analysis.graph;

import dev.asynclint.analysis.function.UserFunction;
import dev.asynclint.analysis.trace.Trace;
import dev.asynclint.analysis.value.Frame;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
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

  private record Queued<T>(Frame frame, Hit<T> hit, int order) {}

  /** How a frame is reached from a start. */
  private record Way(Frame frame, @Nullable Edge last, @Nullable Way before, boolean doubtful) {}

  private final Comparator<Hit<T>> best =
      Comparator.<Hit<T>, Boolean>comparing(Hit::doubtful)
          .thenComparing(Hit::rank)
          .thenComparing(hit -> hit.trace().length());

  private final CallGraph graph;
  private final Reach reach;
  private final Function<Site, @Nullable Match<T>> matcher;

  public Search(CallGraph graph, Reach reach, Function<Site, @Nullable Match<T>> matcher) {
    this.graph = graph;
    this.reach = reach;
    this.matcher = matcher;
  }

  /** The summary of every frame that leads to a match through the given frames alone. */
  public Map<Frame, Hit<T>> summaries(Predicate<Frame> within) {
    Queue<Queued<T>> queue =
        new PriorityQueue<>(
            Comparator.<Queued<T>, Hit<T>>comparing(Queued::hit, best)
                .thenComparing(Queued::order));
    int order = 0;
    for (Frame frame : graph.frames()) {
      for (Site site : within.test(frame) ? graph.sitesIn(frame) : List.<Site>of()) {
        Hit<T> hit = hitAt(site);
        if (hit != null) {
          queue.add(new Queued<>(frame, hit, order++));
        }
      }
    }
    Map<Frame, Hit<T>> summaries = new HashMap<>();
    while (!queue.isEmpty()) {
      Queued<T> next = queue.remove();
      if (summaries.putIfAbsent(next.frame(), next.hit()) == null) {
        for (Edge edge : graph.edgesInto(next.frame())) {
          if (within.test(edge.site().frame()) && reach.follows(edge)) {
            queue.add(
                new Queued<>(
                    edge.site().frame(), next.hit().after(edge, reach.doubts(edge)), order++));
          }
        }
      }
    }
    return summaries;
  }

  /**
   * Gives a frame's hits through the given frames alone: one for each cause, the best first. They
   * are sought on demand, since all frames together can have very many.
   */
  public Function<Frame, List<Hit<T>>> byCause(
      Predicate<Frame> within, Function<Hit<T>, Object> cause) {
    Map<Frame, Hit<T>> summaries = summaries(within);
    Map<Frame, List<Hit<T>>> known = new HashMap<>();
    return frame ->
        summaries.containsKey(frame)
            ? known.computeIfAbsent(frame, start -> bestOfEach(allFrom(start, summaries), cause))
            : List.of();
  }

  /**
   * For each call in the function's own code that is a match, or leaves for one: a hit for each
   * cause, the best first.
   */
  public List<Hit<T>> fromOwnCode(Routes routes, Function<Hit<T>, Object> cause) {
    UserFunction function = graph.sites().function();
    Function<Frame, List<Hit<T>>> helpers =
        byCause(frame -> !function.owns(frame.code().span()), cause);
    List<Hit<T>> hits = new ArrayList<>();
    for (Frame start : routes.starts()) {
      helpers.apply(start).forEach(inherited -> hits.add(inherited.from(start, routes)));
    }
    for (Frame frame : routes.frames()) {
      for (Site site :
          function.owns(frame.code().span()) ? graph.sitesIn(frame) : List.<Site>of()) {
        List<Hit<T>> candidates = new ArrayList<>(Stream.ofNullable(hitAt(site)).toList());
        for (Edge edge : graph.edgesFrom(site)) {
          if (reach.follows(edge)) {
            helpers
                .apply(edge.target())
                .forEach(deeper -> candidates.add(deeper.after(edge, reach.doubts(edge))));
          }
        }
        bestOfEach(candidates, cause).forEach(hit -> hits.add(hit.from(frame, routes)));
      }
    }
    return hits;
  }

  /** The start's summary, and then every match that it leads to. */
  private List<Hit<T>> allFrom(Frame start, Map<Frame, Hit<T>> summaries) {
    List<Hit<T>> hits = new ArrayList<>(Stream.ofNullable(summaries.get(start)).toList());
    Set<Frame> seen = new HashSet<>();
    Queue<Way> sure = new ArrayDeque<>(List.of(new Way(start, null, null, false)));
    Queue<Way> doubtful = new ArrayDeque<>();
    while (!sure.isEmpty() || !doubtful.isEmpty()) {
      Way way = (sure.isEmpty() ? doubtful : sure).remove();
      for (Site site : seen.add(way.frame()) ? graph.sitesIn(way.frame()) : List.<Site>of()) {
        Stream.ofNullable(hitAt(site)).forEach(hit -> hits.add(by(way, hit)));
        for (Edge edge : graph.edgesFrom(site)) {
          if (summaries.containsKey(edge.target()) && reach.follows(edge)) {
            boolean doubt = way.doubtful() || reach.doubts(edge);
            (doubt ? doubtful : sure).add(new Way(edge.target(), edge, way, doubt));
          }
        }
      }
    }
    return hits;
  }

  private Hit<T> by(Way way, Hit<T> hit) {
    Hit<T> whole = hit;
    for (Way at = way; at != null && at.last() != null; at = at.before()) {
      whole = whole.after(at.last(), at.doubtful());
    }
    return whole;
  }

  private List<Hit<T>> bestOfEach(List<Hit<T>> hits, Function<Hit<T>, Object> cause) {
    Set<Object> causes = new HashSet<>();
    return hits.stream().sorted(best).filter(hit -> causes.add(cause.apply(hit))).toList();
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
