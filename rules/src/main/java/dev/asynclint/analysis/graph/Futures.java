package dev.asynclint.analysis.graph;

import dev.asynclint.analysis.value.Frame;
import dev.asynclint.analysis.value.Scope;
import dev.asynclint.analysis.value.Value;
import dev.asynclint.analysis.value.Values;
import dev.asynclint.catalogue.Effect;
import dev.asynclint.catalogue.Entry;
import dev.asynclint.model.Call;
import dev.asynclint.model.Expr;
import dev.asynclint.model.Names;
import dev.asynclint.model.Node;
import dev.asynclint.model.Type;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Looks upstream: which futures a future is made from. */
public final class Futures {
  private final Scope scope;
  private final Values values;
  private final Callbacks callbacks;

  Futures(Values values, Callbacks callbacks) {
    this.scope = values.scope();
    this.values = values;
    this.callbacks = callbacks;
  }

  /** The futures that a stage, an adapter or {@code allOf} follows; none for any other call. */
  public Set<Value> inputs(Call call, Frame frame) {
    Set<Value> inputs = new LinkedHashSet<>();
    Effect effect = scope.effect(call);
    if (effect == Effect.AWAITS_ALL) {
      for (Expr argument : call.arguments()) {
        values.of(argument, frame).forEach(origin -> addElements(origin, inputs, new HashSet<>()));
      }
    } else if (adapts(call) || (effect != null && effect.isStage())) {
      inputs.addAll(values.of(call.subject(), frame));
      Expr other = adapts(call) ? null : call.argumentOfType(Names.COMPLETION_STAGE);
      if (other != null) {
        inputs.addAll(values.of(other, frame));
      }
      inputs.remove(Value.Constant.NULL);
    }
    return inputs;
  }

  /** The futures that the function of a composing stage returns. */
  public Set<Value> composed(Value.Returned stage) {
    Set<Value> inner = new LinkedHashSet<>();
    Entry entry = scope.entry(stage.call());
    if (entry != null && entry.composes()) {
      callbacks
          .inArgumentsOf(stage.call(), stage.frame())
          .forEach(f -> inner.addAll(values.returnedBy(f)));
    }
    return inner;
  }

  /** The same things without their adapters, such as {@code toCompletableFuture()}. */
  public Set<Value> unwrap(Set<Value> origins) {
    Set<Value> seen = new HashSet<>(origins);
    Deque<Value> pending = new ArrayDeque<>(origins);
    Set<Value> plain = new LinkedHashSet<>();
    while (!pending.isEmpty()) {
      Value origin = pending.remove();
      if (origin instanceof Value.Returned made && adapts(made.call())) {
        values.of(made.call().subject(), made.frame()).stream()
            .filter(seen::add)
            .forEach(pending::add);
      } else {
        plain.add(origin);
      }
    }
    return plain.isEmpty() ? origins : plain;
  }

  /** The given futures and all that they are chained to, nearest first. */
  public Set<Value> upstream(Set<Value> origins) {
    List<Value> all = new ArrayList<>(origins);
    Set<Value> seen = new LinkedHashSet<>(origins);
    for (int i = 0; i < all.size(); i++) {
      if (all.get(i) instanceof Value.Returned made) {
        inputs(made.call(), made.frame()).stream().filter(seen::add).forEach(all::add);
        composed(made).stream().filter(seen::add).forEach(all::add);
      }
    }
    return seen;
  }

  /** Whether the call sets a deadline on its future and returns it, as {@code orTimeout} does. */
  public boolean setsDeadline(Call call) {
    Effect effect = scope.effect(call);
    return (effect == Effect.COMPLETES || effect == Effect.FAILS)
        && call.argumentOfType(Names.TIME_UNIT) != null;
  }

  private boolean adapts(Call call) {
    return scope.effect(call) == Effect.ADAPTS || setsDeadline(call);
  }

  /** Looks into arrays, lists and streams of futures, as far as their making is in sight. */
  private void addElements(Value origin, Set<Value> elements, Set<Value> seen) {
    if (!seen.add(origin)) {
      return;
    }
    Type type = origin.type();
    if (type != null && Names.isFuture(type)) {
      elements.add(origin);
      return;
    }
    List<Value> parts = new ArrayList<>();
    if (origin instanceof Value.Array array) {
      array.elements().forEach(element -> parts.addAll(values.of(element, array.frame())));
    } else if (origin instanceof Value.OfCall made
        && !scope.follows(made.call().method().owner())) {
      Call call = made.call();
      if (call.method().name().equals("map")) {
        callbacks
            .inArgumentsOf(call, made.frame())
            .forEach(f -> parts.addAll(values.returnedBy(f)));
      } else {
        List<Expr> sources = call.receiver() == null ? call.arguments() : List.of(call.receiver());
        sources.forEach(source -> parts.addAll(values.of(source, made.frame())));
      }
    }
    if (origin.frame() != null) {
      parts.addAll(added(origin, origin.frame(), new HashSet<>()));
    }
    parts.forEach(part -> addElements(part, elements, seen));
  }

  private List<Value> added(Value container, Frame frame, Set<Frame> seen) {
    List<Value> added = new ArrayList<>();
    for (Node node : frame.body().nodesAndClosures()) {
      Expr into = null;
      Expr element = null;
      if (node instanceof Call call
          && Set.of("add", "put").contains(call.method().name())
          && !call.arguments().isEmpty()) {
        into = call.receiver();
        element = call.arguments().get(call.arguments().size() - 1);
      } else if (node instanceof Expr.Assign assign
          && assign.target() instanceof Expr.Operation slot
          && !slot.operands().isEmpty()) {
        into = slot.operands().get(0);
        element = assign.value();
      }
      if (into != null && values.of(into, frame).contains(container)) {
        added.addAll(values.of(element, frame));
      } else if (node instanceof Call call) {
        values.helpersGiven(container, call, frame).stream()
            .filter(seen::add)
            .forEach(helper -> added.addAll(added(container, helper, seen)));
      }
    }
    return added;
  }
}
