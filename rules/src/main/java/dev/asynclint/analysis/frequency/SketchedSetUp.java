package dev.asynclint.analysis.frequency;

import dev.asynclint.analysis.graph.Site;
import dev.asynclint.analysis.value.Frame;
import dev.asynclint.analysis.value.Nesting;
import dev.asynclint.analysis.value.Scope;
import dev.asynclint.catalogue.Meaning;
import dev.asynclint.model.Call;
import dev.asynclint.model.Expr;
import dev.asynclint.model.Method;
import dev.asynclint.model.Node;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The sketch of a class file loses constants, sums and switches, so running it cannot show that a
 * guard closes. There, a guard that reads only fields is taken to close if one of them is written.
 */
final class SketchedSetUp {
  private SketchedSetUp() {}

  static boolean guards(Site site, Scope scope) {
    Frame frame = site.frame();
    if (frame.isSource()) {
      return false;
    }
    Nesting nesting = scope.nesting(frame);

    for (Expr guard : nesting.guardsOf(site.call())) {
      List<Node> parts = withHelpers(List.copyOf(nesting.partsOf(guard)));

      boolean takesAParameter =
          parts.stream()
              .anyMatch(
                  part ->
                      part instanceof Expr.Local local
                          && frame.body().parameters().contains(local.variable()));
      List<Node> writes =
          takesAParameter
              ? List.of()
              : withHelpers(frame.body().nodes()).stream()
                  .filter(node -> writesOneOf(node, parts, scope))
                  .toList();
      if (!writes.isEmpty()
          && (parts.stream()
                  .anyMatch(
                      part ->
                          isLost(part)
                              || (part instanceof Call call && scope.meaning(call) == null))
              || writes.stream()
                  .anyMatch(
                      write -> write instanceof Expr.Assign assign && isLost(assign.value())))) {
        return true;
      }
    }
    return false;
  }

  private static boolean isLost(Node node) {
    return node instanceof Expr.Operation operation
        && (operation.operator() == Expr.Operator.OTHER
            || operation.operator() == Expr.Operator.UPDATE);
  }

  /** The code, and that of the methods which it calls on its own object. */
  private static List<Node> withHelpers(List<Node> code) {
    List<Node> all = new ArrayList<>(code);
    Set<Method> seen = new HashSet<>();
    for (int i = 0; i < all.size(); i++) {
      if (all.get(i) instanceof Call call
          && call.receiver() instanceof Expr.This
          && seen.add(call.method())) {
        all.addAll(call.method().nodesAndClosures());
      }
    }
    return all;
  }

  private static boolean writesOneOf(Node node, List<Node> read, Scope scope) {
    Expr target =
        node instanceof Expr.Assign assign && !assign.value().equals(Expr.Literal.NULL)
            ? assign.target()
            : node instanceof Call call && scope.meaning(call) == Meaning.PUTS
                ? call.receiver()
                : null;
    return target instanceof Expr.FieldRead && read.contains(target);
  }
}
