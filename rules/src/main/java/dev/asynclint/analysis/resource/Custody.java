package dev.asynclint.analysis.resource;

import dev.asynclint.analysis.graph.CallGraph;
import dev.asynclint.analysis.graph.Handler;
import dev.asynclint.analysis.graph.Site;
import dev.asynclint.analysis.value.Frame;
import dev.asynclint.analysis.value.Scope;
import dev.asynclint.analysis.value.Value;
import dev.asynclint.analysis.value.Values;
import dev.asynclint.catalogue.Effect;
import dev.asynclint.model.Call;
import dev.asynclint.model.Expr;
import dev.asynclint.model.Field;
import dev.asynclint.model.Node;
import dev.asynclint.model.Type;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where one resource goes after it is made. Objects are told apart by the call that makes them. */
final class Custody {
  /**
   * A static field, or one of the function, through which the resource can be reached.
   *
   * @param distance 0 where it holds the resource itself, 1 for an object that does, and so on
   * @param wasHandedIt whether its object got the resource from the function, and did not make it
   */
  record Keeper(Field field, int distance, boolean wasHandedIt) {}

  private final CallGraph graph;
  private final Values values;
  private final Scope scope;
  private final Set<Call> aliases = new HashSet<>();
  private final Map<Call, Integer> owners = new HashMap<>();
  private final Set<Call> borrowers = new HashSet<>();
  private final Map<Field, Keeper> keepers = new LinkedHashMap<>();
  private final Set<Field> fields = new LinkedHashSet<>();
  private final Set<Type> declaredTypes = new LinkedHashSet<>();
  private boolean isHeld;
  private boolean escapes;

  Custody(Site opening, CallGraph graph) {
    this.graph = graph;
    this.values = graph.sites().values();
    this.scope = values.scope();
    aliases.add(opening.call());
    declaredTypes.add(
        opening.call().method().isConstructor()
            ? opening.call().method().owner()
            : opening.call().method().returnType());
    for (int before = 0; before < aliases.size() + owners.size() + borrowers.size(); ) {
      before = aliases.size() + owners.size() + borrowers.size();
      graph.frames().forEach(frame -> frame.body().nodes().forEach(node -> follow(node, frame)));
    }
  }

  List<Field> fields() {
    return List.copyOf(fields);
  }

  /** The nearest first, and of those the one that made it. */
  List<Keeper> keepers() {
    return keepers.values().stream()
        .sorted(Comparator.comparing(Keeper::distance).thenComparing(Keeper::wasHandedIt))
        .toList();
  }

  /** Its own type, and those of the variables and fields that it is put into. */
  Set<Type> declaredTypes() {
    return declaredTypes;
  }

  /** Whether it goes into any variable or field. */
  boolean isHeld() {
    return isHeld;
  }

  /** Whether it, or its owner, goes into a static field or a field of the function. */
  boolean isLongLived() {
    return !keepers.isEmpty();
  }

  /** Whether it goes into a container, or to code that may take charge of it. */
  boolean escapes() {
    return escapes;
  }

  /** Whether the expression may be the resource itself. */
  boolean is(@Nullable Expr expr, Frame frame) {
    return isFrom(aliases, expr, frame);
  }

  /** Whether the expression may be the resource or an object that holds it. */
  boolean holds(@Nullable Expr expr, Frame frame) {
    return is(expr, frame) || isFrom(owners.keySet(), expr, frame);
  }

  private boolean isFrom(Set<Call> makers, @Nullable Expr expr, Frame frame) {
    return makersOf(expr, frame).anyMatch(makers::contains);
  }

  private int distanceOf(Expr holder, Frame frame) {
    return makersOf(holder, frame)
        .flatMap(
            maker ->
                Stream.ofNullable(aliases.contains(maker) ? Integer.valueOf(0) : owners.get(maker)))
        .min(Comparator.naturalOrder())
        .orElseThrow();
  }

  private Stream<Call> makersOf(@Nullable Expr expr, Frame frame) {
    return values.of(expr, frame).stream()
        .flatMap(
            origin ->
                origin instanceof Value.OfCall made ? Stream.of(made.call()) : Stream.empty());
  }

  private void follow(Node node, Frame frame) {
    if (node instanceof Expr.Assign assign && holds(assign.value(), frame)) {
      store(assign, frame);
    } else if (node instanceof Expr.Operation array && array.operator() == Expr.Operator.ARRAY) {
      escapes |= array.operands().stream().anyMatch(element -> holds(element, frame));
    } else if (node instanceof Call call) {
      pass(graph.sites().at(call, frame));
    }
  }

  private void store(Expr.Assign assign, Frame frame) {
    isHeld = true;
    if (assign.target() instanceof Expr.Local local) {
      if (is(assign.value(), frame)) {
        declaredTypes.add(local.variable().type());
      }
    } else if (assign.target() instanceof Expr.FieldRead target) {
      fields.add(target.field());
      if (is(assign.value(), frame)) {
        declaredTypes.add(target.field().type());
      }
      for (Value object : values.of(target.target(), frame)) {
        if (target.target() == null || object instanceof Value.Self) {
          keepers.put(
              target.field(),
              new Keeper(
                  target.field(),
                  distanceOf(assign.value(), frame),
                  isFrom(borrowers, assign.value(), frame)));
        } else if (object instanceof Value.Made owner && graph.runs(graph.sites().of(owner))) {
          owners.merge(owner.call(), distanceOf(assign.value(), frame) + 1, Math::min);
        } else {
          escapes = true;
        }
      }
    } else {
      escapes = true;
    }
  }

  private boolean isTheFunctions(Frame frame) {
    return graph.root().self() instanceof Value.Self function
        && function.type().ancestry().contains(frame.code().owner());
  }

  private void pass(Site site) {
    Call call = site.call();
    Frame frame = site.frame();
    Effect effect = site.effect();
    if ((effect == Effect.ADAPTS || effect == Effect.JOINS) && is(call.subject(), frame)) {
      aliases.add(call);
    } else if (site.targets().unseen()
        && (effect == null || effect == Effect.CALLS_MAYBE)
        && scope.opening(call) == null) {
      escapes |= call.arguments().stream().anyMatch(argument -> holds(argument, frame));
    }
    if (isTheFunctions(frame) && call.arguments().stream().anyMatch(given -> holds(given, frame))) {
      Stream.concat(makersOf(call, frame), makersOf(call.receiver(), frame))
          .filter(owners::containsKey)
          .forEach(borrowers::add);
    }
    for (Handler handler : site.handlers()) {
      escapes |=
          scope.definitions(handler.frame().body()).returned().stream()
              .anyMatch(value -> holds(value, handler.frame()));
    }
  }
}
