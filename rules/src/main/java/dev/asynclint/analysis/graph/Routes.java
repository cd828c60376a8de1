package dev.asynclint.analysis.graph;

import dev.asynclint.analysis.trace.Trace;
import dev.asynclint.analysis.value.Frame;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The shortest way from the entry point to each frame of a set; a sure way before a guessed one.
 */
public final class Routes {
  private record Route(@Nullable Edge last, @Nullable Route before, boolean doubtful) {}

  private final Map<Frame, Route> routes = new LinkedHashMap<>();

  private final List<Frame> starts = new ArrayList<>();

  private Routes() {}

  /** To all frames, on whatever thread. */
  public static Routes toAll(CallGraph graph) {
    Routes all = new Routes();
    all.routes.put(graph.root(), new Route(null, null, false));
    all.extend(graph, edge -> true);
    return all;
  }

  /** To the frames that run in the callbacks of non-blocking clients. */
  public static Routes inCallbacks(CallGraph graph) {
    Routes all = toAll(graph);
    Routes callbacks = new Routes();
    all.routes.forEach(
        (frame, route) -> {
          for (Site site : graph.sitesIn(frame)) {
            for (Edge edge : graph.edgesFrom(site)) {
              if (edge.lane() == Lane.Plain.CALLBACK) {
                callbacks.routes.putIfAbsent(
                    edge.target(), new Route(edge, route, route.doubtful() || edge.guessed()));
              }
            }
          }
        });
    callbacks.extend(graph, edge -> edge.lane() == Lane.Plain.CALLER);
    return callbacks;
  }

  /** To the frames that run on the operator thread. */
  public static Routes onOperatorThread(CallGraph graph) {
    Routes operator = new Routes();
    operator.routes.put(graph.root(), new Route(null, null, false));
    toAll(graph)
        .routes
        .forEach(
            (frame, route) -> {
              if (route.last() != null && route.last().lane() == Lane.Plain.OPERATOR) {
                operator.routes.put(frame, route);
              }
            });
    operator.extend(graph, edge -> edge.lane() == Lane.Plain.CALLER);
    return operator;
  }

  public Set<Frame> frames() {
    return routes.keySet();
  }

  /** The frames in which the thread enters the project's code. */
  List<Frame> starts() {
    return starts;
  }

  public boolean isDoubtful(Frame frame) {
    return Objects.requireNonNull(routes.get(frame)).doubtful();
  }

  /** The trace, with the calls that lead to the frame in front. */
  public Trace prefix(Frame frame, Trace trace) {
    Trace whole = trace;
    for (Route at = routes.get(frame); at != null && at.last() != null; at = at.before()) {
      whole = whole.after(at.last().site().step());
    }
    return whole;
  }

  /** The calls that lead to the site, and the site itself. */
  public List<Trace.Step> to(Site site) {
    return prefix(site.frame(), Trace.of(site.step())).steps();
  }

  /** The site, and the calls that lead to it. */
  public Stream<Site> sitesTo(Site site) {
    return Stream.concat(Stream.of(site), edgesTo(site.frame()).stream().map(Edge::site));
  }

  /** The edges that lead to the frame, the last one first. */
  public List<Edge> edgesTo(Frame frame) {
    List<Edge> edges = new ArrayList<>();
    for (Route at = routes.get(frame); at != null && at.last() != null; at = at.before()) {
      edges.add(at.last());
    }
    return edges;
  }

  private void extend(CallGraph graph, Predicate<Edge> follows) {
    starts.addAll(routes.keySet());
    for (boolean guessing : List.of(false, true)) {
      Deque<Frame> pending = new ArrayDeque<>(routes.keySet());
      while (!pending.isEmpty()) {
        Frame frame = pending.remove();
        Route route = Objects.requireNonNull(routes.get(frame));
        for (Site site : graph.sitesIn(frame)) {
          for (Edge edge : graph.edgesFrom(site)) {
            if (follows.test(edge)
                && (guessing || !edge.guessed())
                && !routes.containsKey(edge.target())) {
              routes.put(edge.target(), new Route(edge, route, guessing || route.doubtful()));
              pending.add(edge.target());
            }
          }
        }
      }
    }
  }
}
