package dev.asynclint.analysis.result;

import dev.asynclint.analysis.flow.Exit;
import dev.asynclint.analysis.flow.Facts;
import dev.asynclint.analysis.function.EntryPoint;
import dev.asynclint.analysis.graph.CallGraph;
import dev.asynclint.analysis.graph.Routes;
import dev.asynclint.analysis.graph.Sites;
import dev.asynclint.analysis.value.Frame;
import dev.asynclint.analysis.value.Names;
import dev.asynclint.analysis.value.Value;
import dev.asynclint.analysis.value.Values;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Follows one result from where it comes into being. */
public final class ResultFlow {
  /** A second walk of a recursive method sees it with the retry counter unknown. */
  private static final int MAX_REENTRIES = 2;

  private static final int MAX_SUMMARIES_PER_FRAME = 16;

  private final CallGraph graph;
  private final Failures failures;
  private final Carriers carriers;
  private final boolean inTimeout;
  private final Map<Frame, Map<Facts, Summary>> summaries = new HashMap<>();
  private final Map<Frame, Integer> walking = new HashMap<>();

  private ResultFlow(CallGraph graph, Failures failures, Value result, boolean inTimeout) {
    this.graph = graph;
    this.failures = failures;
    this.carriers = new Carriers(graph.sites().values(), result);
    this.inTimeout = inTimeout;
  }

  /** Every way in which the entry point leaves a record without its result. */
  public static List<Defect> defects(EntryPoint entry, CallGraph graph, Failures failures) {
    if (!entry.returnsResult()) {
      ResultFlow flow = new ResultFlow(graph, failures, new Value.Result(), entry.isTimeout());
      Summary summary = flow.summary(graph.root(), Facts.NONE);
      return Stream.concat(summary.defects().stream(), summary.leaks(entry.name()).stream())
          .toList();
    }
    List<Defect> defects = new ArrayList<>();
    Sites sites = graph.sites();
    for (Value future : sites.futures().upstream(sites.values().returnedBy(graph.root()))) {
      if (future instanceof Value.Made promise
          && promise.type().name().equals(Names.COMPLETABLE_FUTURE)
          && graph.runs(sites.of(promise))) {
        Routes routes = Routes.toAll(graph);
        for (Defect defect : new ResultFlow(graph, failures, promise, false).defectsOf(promise)) {
          defects.add(defect.along(routes.prefix(promise.frame(), defect.trace())));
        }
      }
    }
    return defects;
  }

  /** A future that the function makes is its result on the paths that return it. */
  private List<Defect> defectsOf(Value.Made promise) {
    Frame maker = promise.frame();
    Summary summary = summary(maker, Facts.NONE);
    Values values = graph.sites().values();
    List<Exit<Open>> returning =
        summary.openExits().stream()
            .filter(
                exit ->
                    exit.reason() instanceof Exit.Returned returned
                        && returned.statement() != null
                        && graph
                            .sites()
                            .futures()
                            .upstream(values.of(returned.statement().value(), maker))
                            .contains(promise)
                        && values.of(returned.statement().value(), maker).size() == 1)
            .toList();
    // The caller of a helper may complete what the helper leaves open.
    boolean finishedElsewhere =
        maker != graph.root()
            && (graph.consumers().completions(promise).stream()
                    .anyMatch(site -> callsMaker(site.frame(), maker))
                || !summary.settles());
    List<Defect> leaks =
        finishedElsewhere
            ? List.of()
            : new Summary(maker, returning, true, List.of()).leaks(maker.method().name());
    return Stream.concat(summary.defects().stream(), leaks.stream()).toList();
  }

  private boolean callsMaker(Frame frame, Frame maker) {
    return graph.edgesInto(maker).stream()
        .anyMatch(edge -> edge.site().frame().method() == frame.method());
  }

  CallGraph graph() {
    return graph;
  }

  Failures failures() {
    return failures;
  }

  Carriers carriers() {
    return carriers;
  }

  boolean inTimeout() {
    return inTimeout;
  }

  /** Recursion counts as handing the result on, which is what a retry does. */
  Summary summary(Frame frame, Facts given) {
    if (!frame.isSource() || frame.isApproximate()) {
      return frame.isApproximate() || carriers.mentions(frame) || frame == graph.root()
          ? Summary.settled(frame)
          : new Summary(frame, List.of(), false, List.of());
    }
    Map<Facts, Summary> known = summaries.computeIfAbsent(frame, unused -> new HashMap<>());
    Summary summary = known.get(given);
    if (summary != null) {
      return summary;
    }
    int depth = walking.getOrDefault(frame, 0);
    if (depth >= MAX_REENTRIES || known.size() >= MAX_SUMMARIES_PER_FRAME) {
      return Summary.settled(frame);
    }
    known.put(given, Summary.settled(frame));
    walking.put(frame, depth + 1);
    summary = ResultWalk.summarise(this, frame, given);
    walking.put(frame, depth);
    known.put(given, summary);
    return summary;
  }
}
