package dev.asynclint.analysis.graph;

import dev.asynclint.analysis.value.Frame;
import dev.asynclint.model.Call;
import dev.asynclint.model.CannotAnalyse;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** All the code that one entry point can reach, on any thread, apart from one-time set-up. */
public final class CallGraph {
  private static final int MAX_FRAMES = 200_000;

  private final Sites sites;
  private final Frame root;
  private final Map<Frame, List<Site>> sitesByFrame = new LinkedHashMap<>();
  private final Map<Site, Set<Object>> doneAt = new HashMap<>();
  private final Map<Frame, List<Edge>> incoming = new HashMap<>();
  private @Nullable Consumers consumers;

  public CallGraph(Sites sites, Frame root) {
    this.sites = sites;
    this.root = root;
    Deque<Frame> pending = new ArrayDeque<>(List.of(root));
    incoming.put(root, new ArrayList<>());
    while (!pending.isEmpty()) {
      for (Site site : explore(pending.remove())) {
        for (Edge edge : edgesFrom(site)) {
          if (!incoming.containsKey(edge.target())) {
            pending.add(edge.target());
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

  /** Whether the call runs for each record, as opposed to once or never. */
  public boolean runs(Site site) {
    return doneAt.containsKey(site);
  }

  public List<Edge> edgesFrom(Site site) {
    List<Edge> edges = new ArrayList<>();
    for (Frame target : site.targets().frames()) {
      edges.add(new Edge(site, target, Lane.Plain.CALLER, site.targets().guessed()));
    }
    site.handlers().forEach(h -> edges.add(new Edge(site, h.frame(), h.lane(), false)));
    return edges;
  }

  public List<Edge> edgesInto(Frame frame) {
    return incoming.getOrDefault(frame, List.of());
  }

  public Consumers consumers() {
    if (consumers == null) {
      consumers = new Consumers(sites, this);
    }
    return consumers;
  }

  /** What the site's own frame has shown to be done by then; see {@link DoneInFrame}. */
  Set<Object> doneAt(Site site) {
    return doneAt.getOrDefault(site, Set.of());
  }

  private List<Site> explore(Frame frame) {
    Set<Call> setUp = OneTimeSetUp.callsIn(frame, sites.values());
    List<Site> found = new ArrayList<>();
    DoneInFrame.atEachCall(frame, sites)
        .forEach(
            (call, done) -> {
              if (!setUp.contains(call)) {
                Site site = sites.at(call, frame);
                found.add(site);
                doneAt.put(site, done);
              }
            });
    sitesByFrame.put(frame, found);
    return found;
  }
}
