package dev.asynclint.analysis.exec;

import dev.asynclint.analysis.graph.CallGraph;
import dev.asynclint.catalogue.Meaning;
import dev.asynclint.model.Call;
import dev.asynclint.model.Expr;
import dev.asynclint.model.Field;
import dev.asynclint.model.Method;
import dev.asynclint.model.Names;
import dev.asynclint.model.Node;
import dev.asynclint.model.Type;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The flags that {@code close} sets and no record does. Records come while the task runs, so such a
 * flag has the other value.
 */
final class ShutdownFlags {
  private final CallGraph graph;
  private final Map<Field, Optional<Boolean>> known = new HashMap<>();

  ShutdownFlags(CallGraph graph) {
    this.graph = graph;
  }

  /** Null for any other field. */
  @Nullable Boolean whileRunning(Field field) {
    return known.computeIfAbsent(field, this::find).orElse(null);
  }

  private Optional<Boolean> find(Field field) {
    if (field.owner().provenance() != Type.Provenance.SOURCE || !Names.isFlag(field.type())) {
      return Optional.empty();
    }
    Set<Method> closing = new LinkedHashSet<>();
    Type function = graph.sites().function().type();
    (function.ancestry().contains(field.owner()) ? function.ancestry() : List.of(field.owner()))
        .forEach(
            type -> type.methodsNamed("close").forEach(close -> addWithHelpers(close, closing)));
    List<Expr> stored =
        closing.stream()
            .flatMap(method -> storesTo(field, method.nodesAndClosures()))
            .distinct()
            .toList();
    return stored.size() == 1
            && stored.get(0) instanceof Expr.Literal literal
            && literal.value() instanceof Boolean closed
            && graph.frames().stream()
                .noneMatch(
                    frame ->
                        frame.code().owner().provenance() == Type.Provenance.SOURCE
                            && !frame.method().name().startsWith("<")
                            && storesTo(field, frame.body().nodes()).findAny().isPresent())
        ? Optional.of(!closed)
        : Optional.empty();
  }

  private static void addWithHelpers(Method method, Set<Method> found) {
    if (method.span() != null && found.add(method)) {
      method.calls().stream()
          .filter(call -> call.receiver() instanceof Expr.This)
          .forEach(call -> addWithHelpers(call.method(), found));
    }
  }

  private Stream<Expr> storesTo(Field field, List<Node> code) {
    return code.stream()
        .flatMap(
            node -> {
              if (node instanceof Expr.Assign assign && isRead(assign.target(), field)) {
                return Stream.of(assign.value());
              }
              if (node instanceof Call call && isRead(call.receiver(), field)) {
                Meaning meaning = graph.sites().values().scope().meaning(call);
                if (meaning == Meaning.SETS_CELL || meaning == Meaning.COMPARES_AND_SETS) {
                  return call.arguments().stream().skip(call.arguments().size() - 1L);
                }
              }
              return Stream.empty();
            });
  }

  private static boolean isRead(@Nullable Expr expr, Field field) {
    return expr instanceof Expr.FieldRead read && read.field() == field;
  }
}
