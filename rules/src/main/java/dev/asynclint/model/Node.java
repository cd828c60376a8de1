package dev.asynclint.model;

import java.util.ArrayList;
import java.util.List;

/** A statement or an expression. */
public sealed interface Node permits Stmt, Expr {
  /** The parts, in the order in which they run. */
  List<? extends Node> children();

  /** This node and all below it, parents first, leaving out the bodies of closures. */
  default List<Node> descendants() {
    List<Node> all = new ArrayList<>();
    collect(this, false, all);
    return all;
  }

  /** As {@link #descendants}, with the bodies of closures. */
  default List<Node> descendantsAndClosures() {
    List<Node> all = new ArrayList<>();
    collect(this, true, all);
    return all;
  }

  private static void collect(Node node, boolean enterClosures, List<Node> all) {
    all.add(node);
    if (enterClosures && node instanceof Closure closure) {
      collect(closure.body().block(), true, all);
    }
    for (Node child : node.children()) {
      collect(child, enterClosures, all);
    }
  }
}
