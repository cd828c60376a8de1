package dev.asynclint.analysis.state;

import dev.asynclint.analysis.graph.CallGraph;
import dev.asynclint.analysis.graph.Edge;
import dev.asynclint.analysis.graph.Lane;
import dev.asynclint.analysis.graph.Site;
import dev.asynclint.analysis.trace.Trace;
import dev.asynclint.analysis.value.Frame;
import dev.asynclint.analysis.value.Scope;
import dev.asynclint.catalogue.Effect;
import dev.asynclint.model.Method;
import dev.asynclint.model.Node;
import dev.asynclint.model.Stmt;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lists each way in which a frame runs: on which thread, and whether under a lock. */
final class Visits {
  /**
   * A thread, or a group of them.
   *
   * @param identity equal for the same threads
   */
  record Worker(String name, Object identity, boolean isSingle) {
    static final Worker OPERATOR = new Worker("the operator thread", Lane.Plain.OPERATOR, true);
    static final Worker CLIENT = new Worker("a client's callback", Lane.Plain.CALLBACK, false);
    static final Worker UNKNOWN = new Worker("some thread", Lane.Plain.UNKNOWN, true);

    boolean isAside() {
      return !equals(OPERATOR) && !equals(UNKNOWN);
    }

    boolean canOverlap(Worker other) {
      return !other.equals(UNKNOWN) && !(identity.equals(other.identity) && isSingle);
    }
  }

  /** One way for a frame to run. */
  record Visit(Frame frame, Worker worker, boolean locked) {}

  private record Arrival(Site site, Visit from) {}

  private static final int MAX_HELPERS = 2;
  private static final Pattern LOCKS =
      Pattern.compile("(try|read|write)?[lL]ock(Interruptibly)?|compareAndSet");

  private static final Pattern UNLOCKS = Pattern.compile("unlock.*|compareAndSet");

  private final CallGraph graph;
  private final Scope scope;
  private final Map<Frame, Boolean> locking = new HashMap<>();
  private final Map<Visit, Optional<Arrival>> arrivals = new LinkedHashMap<>();

  Visits(CallGraph graph) {
    this.graph = graph;
    this.scope = graph.sites().values().scope();
    Deque<Visit> pending =
        new ArrayDeque<>(List.of(new Visit(graph.root(), Worker.OPERATOR, locks(graph.root()))));
    arrivals.put(pending.element(), Optional.empty());
    while (!pending.isEmpty()) {
      Visit visit = pending.remove();
      for (Site site : graph.sitesIn(visit.frame())) {
        for (Edge edge : graph.edgesFrom(site)) {
          Visit next =
              new Visit(
                  edge.target(),
                  workerOf(edge.lane(), visit.worker()),
                  locking.computeIfAbsent(edge.target(), this::locks)
                      || (edge.lane() == Lane.Plain.CALLER
                          && (isLocked(site.call(), visit) || isAtomic(site))));
          if (arrivals.putIfAbsent(next, Optional.of(new Arrival(site, visit))) == null) {
            pending.add(next);
          }
        }
      }
    }
  }

  Set<Visit> all() {
    return arrivals.keySet();
  }

  boolean isLocked(Node node, Visit visit) {
    return visit.locked()
        || scope.nesting(visit.frame()).around(node).stream()
            .anyMatch(Stmt.Synchronized.class::isInstance);
  }

  /** The calls that lead to the visit, and then the step. */
  List<Trace.Step> to(Visit visit, Trace.Step last) {
    Trace trace = Trace.of(last);
    for (Arrival at = arrivalOf(visit); at != null; at = arrivalOf(at.from())) {
      trace = trace.after(at.site().step());
    }
    return trace.steps();
  }

  private @Nullable Arrival arrivalOf(Visit visit) {
    return arrivals.getOrDefault(visit, Optional.empty()).orElse(null);
  }

  /** The sketch of a class file does not show its locks. */
  private boolean locks(Frame frame) {
    return !frame.isSource()
        || (frame.code() instanceof Method method && method.is(Method.Trait.SYNCHRONIZED))
        || calls(frame, LOCKS, 0)
        || helpersOf(frame)
            .anyMatch(
                helper ->
                    calls(helper, LOCKS, MAX_HELPERS) && !calls(helper, UNLOCKS, MAX_HELPERS));
  }

  private boolean calls(Frame frame, Pattern method, int helpersDeep) {
    return graph.sitesIn(frame).stream()
            .filter(site -> site.targets().frames().stream().noneMatch(Frame::isSource))
            .anyMatch(site -> method.matcher(site.call().method().name()).matches())
        || (helpersDeep > 0
            && helpersOf(frame).anyMatch(helper -> calls(helper, method, helpersDeep - 1)));
  }

  private Stream<Frame> helpersOf(Frame frame) {
    return graph.sitesIn(frame).stream()
        .flatMap(site -> site.targets().frames().stream())
        .distinct();
  }

  /** As {@code compute} is, on a concurrent map. */
  private static boolean isAtomic(Site site) {
    return site.effect() == Effect.CALLS_MAYBE && site.call().receiverType().isA("java.util.Map");
  }

  private Worker workerOf(Lane lane, Worker caller) {
    if (lane instanceof Lane.Pool pool) {
      return new Worker(
          "a pool's task",
          graph.sites().values().of(pool.executor(), pool.handOff().frame()),
          Objects.equals(pool.threads(), 1) || graph.sites().of(pool.handOff()).isPeriodic());
    }
    return switch ((Lane.Plain) lane) {
      case CALLER -> caller;
      case OPERATOR -> Worker.OPERATOR;
      case CALLBACK -> Worker.CLIENT;
      case UNKNOWN -> Worker.UNKNOWN;
    };
  }
}
