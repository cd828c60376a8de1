package dev.asynclint.analysis.value;

import dev.asynclint.model.Body;
import dev.asynclint.model.Expr;
import dev.asynclint.model.Node;
import dev.asynclint.model.Stmt;
import dev.asynclint.model.Variable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What stands around each node of one body. */
public final class Nesting {
  private final Definitions definitions;
  private final IdentityHashMap<Node, Node> parents = new IdentityHashMap<>();

  Nesting(Body body, Definitions definitions) {
    this.definitions = definitions;
    body.nodes().forEach(node -> node.children().forEach(child -> parents.put(child, node)));
  }

  public @Nullable Node parent(Node node) {
    return parents.get(node);
  }

  /** The node and those around it, innermost first. */
  public List<Node> around(Node node) {
    return Stream.<Node>iterate(node, Objects::nonNull, parents::get).toList();
  }

  /** The {@code if}s, switches and conditionals that decide whether the node runs. */
  public List<Node> choicesAround(Node node) {
    List<Node> choices = new ArrayList<>();
    for (Node part : around(node)) {
      Node parent = parents.get(part);
      if ((parent instanceof Stmt.If
              || parent instanceof Stmt.Switch
              || parent instanceof Expr.Conditional)
          && !isSame(testOf(parent), part)) {
        choices.add(parent);
      }
    }
    return choices;
  }

  /** The condition or the selector of a choice. */
  public static Expr testOf(Node choice) {
    return (Expr) choice.children().get(0);
  }

  public Stmt.@Nullable Catch catchAround(Node node) {
    for (Node part : around(node)) {
      for (Stmt.Catch clause :
          parents.get(part) instanceof Stmt.Try attempt
              ? attempt.catches()
              : List.<Stmt.Catch>of()) {
        if (isSame(clause.body(), part)) {
          return clause;
        }
      }
    }
    return null;
  }

  public boolean isInFinally(Node node) {
    return finalizedBy(node) != null;
  }

  /** The {@code try} in whose {@code finally} the node stands. */
  public Stmt.@Nullable Try finalizedBy(Node node) {
    for (Node part : around(node)) {
      if (parents.get(part) instanceof Stmt.Try attempt && isSame(attempt.finalizer(), part)) {
        return attempt;
      }
    }
    return null;
  }

  /** The conditions around the node, and those of the early returns before it. */
  public List<Expr> guardsOf(Node node) {
    List<Expr> guards = new ArrayList<>(choicesAround(node).stream().map(Nesting::testOf).toList());
    for (Node part : around(node)) {
      if (parents.get(part) instanceof Stmt.Block block) {
        block.statements().stream()
            .takeWhile(earlier -> !isSame(earlier, part))
            .forEach(
                earlier -> {
                  if (earlier instanceof Stmt.If exit
                      && (Definitions.endsInReturn(exit.then())
                          || Definitions.endsInReturn(exit.otherwise()))) {
                    guards.add(exit.condition());
                  }
                });
      }
    }
    return guards;
  }

  /** Whether the node runs only after a failure, or when some field or helper says so. */
  public boolean dependsOnState(Node node) {
    return catchAround(node) != null
        || guardsOf(node).stream()
            .flatMap(guard -> partsOf(guard).stream())
            .anyMatch(
                part ->
                    part instanceof Expr.This
                        || (part instanceof Expr.FieldRead read
                            && read.target() == null
                            && !read.field().isEnumConstant()));
  }

  /** The nodes of an expression, and of all that its variables are given. */
  public List<Node> partsOf(Expr expr) {
    List<Node> parts = new ArrayList<>(expr.descendants());
    Set<Variable> seen = new HashSet<>();
    for (int i = 0; i < parts.size(); i++) {
      if (parts.get(i) instanceof Expr.Local local && seen.add(local.variable())) {
        definitions.reaching(local).values().forEach(value -> parts.addAll(value.descendants()));
      }
    }
    return parts;
  }

  /** Nodes that are equal may stand in different places. */
  @SuppressWarnings("ReferenceEquality")
  public static boolean isSame(@Nullable Node one, @Nullable Node other) {
    return one == other;
  }
}
