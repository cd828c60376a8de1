package dev.asynclint.analysis.graph;

import dev.asynclint.analysis.value.Frame;
import dev.asynclint.model.Body;
import dev.asynclint.model.Call;
import dev.asynclint.model.CannotAnalyse;
import dev.asynclint.model.Expr;
import dev.asynclint.model.Field;
import dev.asynclint.model.Node;
import dev.asynclint.model.Stmt;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** All the code that one entry point can reach, on any thread. */
public final class CallGraph {
  private static final int MAX_FRAMES = 200_000;

  private final Sites sites;
  private final Frame root;
  private final Function<Site, Frequency> frequencies;
  private final Map<Frame, List<Site>> sitesByFrame = new LinkedHashMap<>();
  private final Set<Site> running = new LinkedHashSet<>();

  private final Map<Frame, List<Edge>> incoming = new HashMap<>();
  private final Set<Site> doubtful = new HashSet<>();
  private final Map<Body, Set<Node>> conditionalCalls = new HashMap<>();
  private @Nullable Consumers consumers;
  private @Nullable Map<Field, List<Store>> stores;

  public CallGraph(Sites sites, Frame root) {
    this(sites, root, site -> Frequency.EACH_RECORD, Integer.MAX_VALUE);
  }

  /** As far as so many calls beyond the function's own code. */
  public static CallGraph near(Sites sites, Frame root, int maxDepth) {
    return new CallGraph(sites, root, site -> Frequency.EACH_RECORD, maxDepth);
  }

  /** The part that runs again and again, without the one-time set-up. */
  public CallGraph recurring(Function<Site, Frequency> frequencies) {
    return running.stream().allMatch(site -> frequencies.apply(site) == Frequency.EACH_RECORD)
        ? this
        : new CallGraph(sites, root, frequencies, Integer.MAX_VALUE);
  }

  private CallGraph(Sites sites, Frame root, Function<Site, Frequency> frequencies, int maxDepth) {
    this.frequencies = frequencies;
    this.sites = sites;
    this.root = root;
    Deque<Frame> pending = new ArrayDeque<>(List.of(root));
    incoming.put(root, new ArrayList<>());
    Map<Frame, Integer> depths = new HashMap<>();
    while (!pending.isEmpty()) {
      Frame frame = pending.remove();
      int depth = sites.function().owns(frame.code().span()) ? 0 : depths.getOrDefault(frame, 0);
      for (Site site : depth > maxDepth ? List.<Site>of() : explore(frame)) {
        for (Edge edge : edgesFrom(site)) {
          if (!incoming.containsKey(edge.target())) {
            pending.add(edge.target());
            depths.put(edge.target(), depth + 1);
          }
          incoming.computeIfAbsent(edge.target(), unused -> new ArrayList<>()).add(edge);
        }
      }
      if (incoming.size() > MAX_FRAMES) {
        throw new CannotAnalyse(root + " reaches more than " + MAX_FRAMES + " methods");
      }
    }
  }

  public Sites sites() {
    return sites;
  }

  public Frame root() {
    return root;
  }

  public Set<Frame> frames() {
    return sitesByFrame.keySet();
  }

  /** The calls of a frame that run for each record, in order. */
  public List<Site> sitesIn(Frame frame) {
    return sitesByFrame.getOrDefault(frame, List.of());
  }

  public List<Site> allSites() {
    return List.copyOf(running);
  }

  /** Whether the call runs for each record, as opposed to once or never. */
  public boolean runs(Site site) {
    return running.contains(site);
  }

  /** Whether the call runs only now and then, or perhaps never. */
  public boolean isDoubtful(Site site) {
    return doubtful.contains(site);
  }

  /** Whether the call lies in a branch, or after a branch that can return. */
  public boolean isConditional(Site site) {
    return conditionalCalls
        .computeIfAbsent(site.frame().body(), CallGraph::findConditionalCalls)
        .contains(site.call());
  }

  public List<Edge> edgesFrom(Site site) {
    List<Edge> edges = new ArrayList<>();
    for (Frame target : site.targets().frames()) {
      edges.add(
          new Edge(site, target, Lane.Plain.CALLER, site.targets().guessed() || isDoubtful(site)));
    }
    site.handlers().forEach(h -> edges.add(new Edge(site, h.frame(), h.lane(), isDoubtful(site))));
    return edges;
  }

  public List<Edge> edgesInto(Frame frame) {
    return incoming.getOrDefault(frame, List.of());
  }

  /** An assignment to a field. */
  public record Store(Expr.Assign assignment, Frame frame) {}

  public Map<Field, List<Store>> stores() {
    if (stores == null) {
      stores = new LinkedHashMap<>();
      for (Frame frame : frames()) {
        for (Node node : frame.body().nodes()) {
          if (node instanceof Expr.Assign assign
              && assign.target() instanceof Expr.FieldRead target) {
            stores
                .computeIfAbsent(target.field(), unused -> new ArrayList<>())
                .add(new Store(assign, frame));
          }
        }
      }
    }
    return stores;
  }

  /** An argument, at the call that passes it. */
  public record Passed(Expr value, Site site) {}

  /**
   * What each caller gives for a parameter; none for any other expression, or if a library calls
   * the frame.
   */
  public List<Passed> passedAs(@Nullable Expr parameter, Frame frame) {
    int index =
        parameter instanceof Expr.Local local
                && sites
                    .values()
                    .scope()
                    .definitions(frame.body())
                    .isEffectivelyFinal(local.variable())
            ? frame.body().parameters().indexOf(local.variable())
            : -1;
    List<Edge> edges = edgesInto(frame);
    return index < 0
            || frame == root
            || edges.stream()
                .anyMatch(
                    edge ->
                        !edge.site().targets().frames().contains(frame)
                            || index >= edge.site().call().arguments().size())
        ? List.of()
        : edges.stream()
            .map(edge -> new Passed(edge.site().call().arguments().get(index), edge.site()))
            .toList();
  }

  public Consumers consumers() {
    if (consumers == null) {
      consumers = new Consumers(sites, this);
    }
    return consumers;
  }

  private List<Site> explore(Frame frame) {
    // The branch may be one that this caller's arguments rule out.
    boolean lostArguments =
        frame.isApproximate() || (!frame.isSource() && frame.hasNamedConstant());
    List<Site> found = new ArrayList<>();
    for (Call call : sites.reachedIn(frame)) {
      Site site = sites.at(call, frame);
      Frequency frequency = frequencies.apply(site);
      if (frequency == Frequency.EACH_RECORD || frequency == Frequency.NOW_AND_THEN) {
        found.add(site);
        running.add(site);
        if (frequency == Frequency.NOW_AND_THEN || (lostArguments && isConditional(site))) {
          doubtful.add(site);
        }
      }
    }
    sitesByFrame.put(frame, found);
    return found;
  }

  private static Set<Node> findConditionalCalls(Body body) {
    Set<Node> calls = new HashSet<>();
    boolean mayHaveReturned = false;
    for (Stmt stmt : body.block().statements()) {
      if (mayHaveReturned || stmt instanceof Stmt.If || stmt instanceof Stmt.Switch) {
        stmt.descendants().stream().filter(Call.class::isInstance).forEach(calls::add);
        mayHaveReturned |= stmt.descendants().stream().anyMatch(Stmt.Return.class::isInstance);
      }
    }
    return calls;
  }
}
