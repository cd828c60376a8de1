package dev.asynclint.analysis.ir;

import dev.asynclint.model.Body;
import dev.asynclint.model.Call;
import dev.asynclint.model.Expr;
import dev.asynclint.model.Node;
import dev.asynclint.model.Type;
import dev.asynclint.model.Variable;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Lowers each body once, for all functions, and says what closures and inner classes capture. */
public final class Bodies {
  private static final String THIS = "this";

  private final Map<Body, Cfg> graphs = new HashMap<>();
  private final Map<Type, Variable> receivers = new HashMap<>();
  private final Map<Type, List<Variable>> capturedByClass = new HashMap<>();

  public Cfg cfgOf(Body body) {
    return graphs.computeIfAbsent(
        body, unused -> new Cfg(new StatementLowering(this).lower(body), body.parameters()));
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
    code.forEach(part -> addUses(part.descendantsAndClosures(), used));
    return List.copyOf(used);
  }

  /** What an object of an inner class takes from the place that makes it. */
  public List<Variable> capturedBy(Type type) {
    if (type.provenance() != Type.Provenance.SOURCE || type.name().indexOf('$') < 0) {
      return List.of();
    }
    List<Variable> known = capturedByClass.get(type);
    if (known == null) {
      capturedByClass.put(type, List.of());
      Set<Variable> used = new LinkedHashSet<>();
      for (Type ancestor : type.ancestry()) {
        if (ancestor.span() != null && ancestor.name().indexOf('$') >= 0) {
          ancestor.methods().forEach(method -> addUses(method.nodesAndClosures(), used));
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

  private void addUses(List<Node> nodes, Set<Variable> used) {
    for (Node node : nodes) {
      if (node instanceof Expr.Local local) {
        used.add(local.variable());
      } else if (node instanceof Expr.This self) {
        used.add(thisOf(self.type()));
      } else if (node instanceof Call call && call.isNew()) {
        used.addAll(capturedBy(call.method().owner()));
      }
    }
  }
}
