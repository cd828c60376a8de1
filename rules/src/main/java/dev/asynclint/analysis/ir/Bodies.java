package dev.asynclint.analysis.ir;

import dev.asynclint.model.Body;
import dev.asynclint.model.Call;
import dev.asynclint.model.Expr;
import dev.asynclint.model.Node;
import dev.asynclint.model.Type;
import dev.asynclint.model.Variable;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Lowers each body once, for all functions, and says what closures and inner classes capture. */
public final class Bodies {
  private static final String THIS = "this";

  private final Map<Body, Block> entries = new HashMap<>();
  private final Map<Type, Variable> receivers = new HashMap<>();
  private final Map<Type, List<Variable>> capturedByClass = new HashMap<>();

  /** The body's first block. */
  public Block entryOf(Body body) {
    Block entry = entries.get(body);
    if (entry == null) {
      List<Block> blocks = new StatementLowering(this).lower(body);
      markLiveVariables(blocks);
      entry = blocks.get(0);
      entries.put(body, entry);
    }
    return entry;
  }

  /** The variable that stands for the instance of the class. */
  public Variable thisOf(Type type) {
    return receivers.computeIfAbsent(type, unused -> new Variable(THIS, type));
  }

  public static boolean isThis(Variable variable) {
    return variable.name().equals(THIS);
  }

  public static boolean isTemporary(Variable variable) {
    return variable.name().isEmpty();
  }

  /** The variables that the code uses, in itself or through the closures and objects it makes. */
  List<Variable> usedIn(List<? extends Node> code) {
    Set<Variable> used = new LinkedHashSet<>();
    code.forEach(part -> part.descendantsAndClosures().forEach(node -> addUses(node, used)));
    return List.copyOf(used);
  }

  /**
   * What an object of the class takes from the place that makes it; nothing for a top-level one.
   */
  List<Variable> capturedBy(Type type) {
    if (type.provenance() != Type.Provenance.SOURCE || type.name().indexOf('$') < 0) {
      return List.of();
    }
    List<Variable> known = capturedByClass.get(type);
    if (known == null) {
      capturedByClass.put(type, List.of());
      Set<Variable> used = new LinkedHashSet<>();
      for (Type ancestor : type.ancestry()) {
        if (ancestor.span() != null && ancestor.name().indexOf('$') >= 0) {
          ancestor
              .methods()
              .forEach(method -> method.nodesAndClosures().forEach(node -> addUses(node, used)));
          used.remove(thisOf(ancestor));
        }
      }
      if (type.enclosingMethod() == null) {
        used.removeIf(variable -> !isThis(variable));
      }
      known = List.copyOf(used);
      capturedByClass.put(type, known);
    }
    return known;
  }

  private void addUses(Node node, Set<Variable> used) {
    if (node instanceof Expr.Local local) {
      used.add(local.variable());
    } else if (node instanceof Expr.This self) {
      used.add(thisOf(self.type()));
    } else if (node instanceof Call call && call.dispatch() == Call.Dispatch.NEW) {
      used.addAll(capturedBy(call.method().owner()));
    }
  }

  private static void markLiveVariables(List<Block> blocks) {
    for (boolean changed = true; changed; ) {
      changed = false;
      for (int b = blocks.size() - 1; b >= 0; b--) {
        Block block = blocks.get(b);
        Set<Variable> live = new HashSet<>();
        block.terminator.successors().forEach(next -> live.addAll(next.live));
        Stream.ofNullable(block.terminator.operand()).forEach(live::add);
        for (int i = block.instructions.size() - 1; i >= 0; i--) {
          live.remove(block.instructions.get(i).target());
          live.addAll(block.instructions.get(i).operands());
        }
        block.surroundings.handlers().forEach(handler -> live.addAll(handler.block().live));
        // Without a loop, one pass from the end is enough.
        changed |= block.live.addAll(live) && !block.surroundings.loops().isEmpty();
      }
    }
  }
}
