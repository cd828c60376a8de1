package dev.asynclint.analysis.graph;

import dev.asynclint.analysis.flow.Trace;
import dev.asynclint.analysis.function.UserFunction;
import dev.asynclint.analysis.value.Frame;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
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

  /** One hit for each call in the function's own code that is a match, or leaves for one. */
  public List<Hit<T>> fromOwnCode(Routes routes) {
    UserFunction function = graph.sites().function();
    Map<Frame, Hit<T>> helpers = summaries(frame -> !function.owns(frame.code().span()));
    List<Hit<T>> hits = new ArrayList<>();
    for (Frame start : routes.starts()) {
      Hit<T> inherited = helpers.get(start);
      if (inherited != null) {
        hits.add(inherited.from(start, routes));
      }
    }
    for (Frame frame : routes.frames()) {
      for (Site site :
          function.owns(frame.code().span()) ? graph.sitesIn(frame) : List.<Site>of()) {
        List<Hit<T>> candidates = new ArrayList<>(Stream.ofNullable(hitAt(site)).toList());
        for (Edge edge : graph.edgesFrom(site)) {
          Hit<T> deeper = helpers.get(edge.target());
          if (deeper != null && reach.follows(edge)) {
            candidates.add(deeper.after(edge, reach.doubts(edge)));
          }
        }
        candidates.stream().min(best).map(hit -> hit.from(frame, routes)).ifPresent(hits::add);
      }
    }
    return hits;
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
