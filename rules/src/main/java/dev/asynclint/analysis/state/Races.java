package dev.asynclint.analysis.state;

import dev.asynclint.analysis.EntryAnalysis;
import dev.asynclint.analysis.FunctionAnalysis;
import dev.asynclint.analysis.graph.CallGraph;
import dev.asynclint.analysis.graph.Holders;
import dev.asynclint.analysis.graph.Site;
import dev.asynclint.analysis.trace.Trace;
import dev.asynclint.model.Call;
import dev.asynclint.model.Expr;
import dev.asynclint.model.Field;
import dev.asynclint.model.Method;
import dev.asynclint.model.Span;
import dev.asynclint.model.Stmt;
import dev.asynclint.model.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds the shared fields that a pool or a callback uses with no lock, while another thread may
 * too.
 */
public final class Races {
  /** What is wrong with the field. */
  public enum Hazard {
    NOT_THREAD_SAFE,
    RECORD_VALUE,
    LOST_UPDATE
  }

  /**
   * One field.
   *
   * @param where the unguarded thread, as a noun phrase
   * @param steps the calls that lead to the unguarded access
   */
  public record Race(Field field, Type type, Hazard hazard, String where, List<Trace.Step> steps) {}

  private Races() {}

  public static List<Race> in(FunctionAnalysis analysis) {
    List<Accesses.Access> all = new ArrayList<>();
    analysis
        .entryPoints()
        .forEach(entry -> all.addAll(Accesses.in(entry.graph(), entry.holders())));
    // A task that open schedules, such as a refresh, runs beside the records.
    for (Method open : analysis.lifeCycle().opening()) {
      CallGraph graph = analysis.graphOf(open);
      if (graph.allSites().stream().anyMatch(Site::isPeriodic)) {
        Accesses.in(graph, new Holders(graph, false)).stream()
            .filter(access -> access.worker().isAside() && access.kind() == Accesses.Kind.CHANGE)
            .forEach(all::add);
      }
    }
    List<Race> races = new ArrayList<>();
    all.stream()
        .collect(
            Collectors.groupingBy(Accesses.Access::field, LinkedHashMap::new, Collectors.toList()))
        .values()
        .forEach(
            accesses ->
                among(accesses, Accesses.Kind.CHANGE, Accesses.Kind.QUERY, Hazard.NOT_THREAD_SAFE)
                    .or(
                        () ->
                            among(
                                accesses,
                                Accesses.Kind.RECORD_VALUE,
                                Accesses.Kind.READ,
                                Hazard.RECORD_VALUE))
                    .or(
                        () ->
                            among(
                                accesses,
                                Accesses.Kind.COUNT,
                                Accesses.Kind.READ,
                                Hazard.LOST_UPDATE))
                    .ifPresent(races::add));
    return races;
  }

  /**
   * Whether the statements of the entry point use a field that another thread could not safely use.
   */
  public static boolean touchesSharedState(EntryAnalysis entry, List<Stmt> statements) {
    Set<Span> places =
        new Stmt.Block(statements)
            .descendantsAndClosures().stream()
                .flatMap(
                    node ->
                        Stream.ofNullable(
                            node instanceof Call call
                                ? call.span()
                                : node instanceof Expr.FieldRead read ? read.span() : null))
                .collect(Collectors.toSet());
    List<Accesses.Access> all = Accesses.in(entry.graph(), entry.holders());
    Set<Field> changing =
        all.stream()
            .filter(
                access ->
                    access.kind() != Accesses.Kind.READ && access.kind() != Accesses.Kind.QUERY)
            .map(Accesses.Access::field)
            .collect(Collectors.toSet());
    return all.stream()
        .anyMatch(
            access ->
                !access.locked()
                    && changing.contains(access.field())
                    && places.contains(access.steps().get(0).span()));
  }

  private static Optional<Race> among(
      List<Accesses.Access> accesses, Accesses.Kind writing, Accesses.Kind reading, Hazard hazard) {
    List<Accesses.Access> writes =
        accesses.stream().filter(access -> access.kind() == writing).toList();
    List<Accesses.Access> reads =
        accesses.stream().filter(access -> access.kind() == reading).toList();
    Stream<Accesses.Access> unguarded =
        switch (hazard) {
          case NOT_THREAD_SAFE ->
              Stream.concat(
                  exposed(writes, Stream.concat(writes.stream(), reads.stream()).toList()),
                  exposed(reads, writes));
          case RECORD_VALUE -> exposed(reads, writes);
          case LOST_UPDATE -> reads.isEmpty() ? Stream.empty() : exposed(writes, writes);
        };
    return unguarded
        .findFirst()
        .map(
            access ->
                new Race(
                    access.field(), access.type(), hazard, access.worker().name(), access.steps()));
  }

  private static Stream<Accesses.Access> exposed(
      List<Accesses.Access> accesses, List<Accesses.Access> rivals) {
    return accesses.stream()
        .filter(
            access ->
                access.worker().isAside()
                    && !access.locked()
                    && rivals.stream()
                        .anyMatch(rival -> access.worker().canOverlap(rival.worker())));
  }
}
