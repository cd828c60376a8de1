package dev.asynclint.analysis.value;

import dev.asynclint.catalogue.Entry;
import dev.asynclint.model.Call;
import dev.asynclint.model.Closure;
import dev.asynclint.model.Code;
import dev.asynclint.model.Expr;
import dev.asynclint.model.Method;
import dev.asynclint.model.Names;
import dev.asynclint.model.Signature;
import dev.asynclint.model.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Answers "what code does this call run". */
public final class Callees {
  /** Past this depth a third-party jar counts as unseen code. */
  private static final int MAX_STRANGER_DEPTH = 6;

  /** A choice among more implementations, or more lambdas, says nothing of one call. */
  private static final int MAX_IMPLEMENTATIONS = 8;

  private static final int MAX_LAMBDAS = 2;

  /** Of an interface on which the function itself calls, where any one of them may block. */
  private static final int MAX_OWN_IMPLEMENTATIONS = 32;

  /**
   * The code that a call may run.
   *
   * @param unseen whether it may also run code that is not followed
   * @param guessed whether the frames are a choice of implementations, of which only some may run
   */
  public record Targets(List<Frame> frames, boolean unseen, boolean guessed) {
    static final Targets UNSEEN = new Targets(List.of(), true, false);
  }

  private final Scope scope;
  private final Frames frames;
  private final Values values;
  private final Map<Frame, Map<Call, Targets>> known = new HashMap<>();
  private final Map<List<Object>, List<Target>> choices = new HashMap<>();

  Callees(Scope scope, Frames frames, Values values) {
    this.scope = scope;
    this.frames = frames;
    this.values = values;
  }

  public Targets of(Call call, Frame frame) {
    Map<Call, Targets> inFrame = known.computeIfAbsent(frame, unused -> new HashMap<>());
    Targets targets = inFrame.get(call);
    if (targets == null) {
      inFrame.put(call, Targets.UNSEEN);
      targets = resolve(call, frame);
      inFrame.put(call, targets);
    }
    return targets;
  }

  /** What runs when unseen code calls the method on an object that it was given. */
  public List<Frame> calledBack(Value object, Method method) {
    return implementations(object, method.owner(), method, null).stream()
        .filter(target -> target.code().body() != null && scope.follows(target.code().owner()))
        .map(target -> frames.of(target.code(), target.self(), List.of()))
        .toList();
  }

  private record Target(Code code, @Nullable Value self) {}

  private Targets resolve(Call call, Frame frame) {
    Set<Target> candidates = new LinkedHashSet<>();
    Method method = call.method();
    if (call.dispatch() == Call.Dispatch.NEW) {
      candidates.add(new Target(method, new Value.Made(call, frame)));
    } else if (call.receiver() == null) {
      candidates.add(new Target(method, null));
    } else if (!mayBeProjectCode(call)) {
      return Targets.UNSEEN;
    } else {
      for (Value receiver : values.of(call.receiver(), frame)) {
        candidates.addAll(
            call.dispatch() == Call.Dispatch.DIRECT
                ? List.of(new Target(method, receiver))
                : implementations(
                    receiver,
                    call.receiverType(),
                    method,
                    call.receiverType().provenance() == Type.Provenance.SOURCE
                        ? functionOf(frame)
                        : null));
      }
    }
    List<Target> seen = new ArrayList<>(candidates);
    seen.removeIf(target -> !isFollowed(target, call, frame));
    if (seen.isEmpty()) {
      return Targets.UNSEEN;
    }
    List<Set<Value>> arguments = new ArrayList<>();
    call.arguments().forEach(argument -> arguments.add(values.of(argument, frame)));
    boolean guessed =
        candidates.size() > 1 && candidates.stream().map(Target::code).distinct().count() > 1;
    boolean underAGuess =
        (guessed || frame.isUnderAGuess())
            && Stream.concat(
                    arguments.stream().flatMap(Set::stream), seen.stream().map(Target::self))
                .noneMatch(Callees::mayLeadToTheResult);
    if (underAGuess && guessed && frame.isUnderAGuess()) {
      return Targets.UNSEEN;
    }
    Set<Frame> targets = new LinkedHashSet<>();
    for (Target target : seen) {
      targets.add(
          frames.called(
              target.code(),
              target.self(),
              packed(arguments, target, call),
              call,
              frame,
              underAGuess));
    }
    return new Targets(List.copyOf(targets), seen.size() < candidates.size(), guessed);
  }

  /** Spares tracing the receiver of every call on a string or a box. */
  private static boolean mayBeProjectCode(Call call) {
    Type type = call.receiverType();
    return type.isAbstract()
        || !type.packageName().equals("java.lang")
        || type.isA("java.lang.Runnable");
  }

  /** Variable arguments reach their parameter as an array, about which nothing is kept. */
  private static List<Set<Value>> packed(List<Set<Value>> arguments, Target target, Call call) {
    List<Type> types = call.method().parameterTypes();
    boolean variable =
        target.code() instanceof Method
            && !types.isEmpty()
            && types.get(types.size() - 1).name().endsWith("[]");
    return variable
        ? arguments.subList(0, Math.min(arguments.size(), types.size() - 1))
        : arguments;
  }

  private boolean isFollowed(Target target, Call call, Frame caller) {
    Type owner = target.code().owner();
    Entry entry = scope.entry(call);
    boolean catalogued =
        entry != null && (owner.provenance() == Type.Provenance.JAR || entry.isUsers());
    boolean tooDeep = scope.isStranger(owner) && caller.strangerDepth() >= MAX_STRANGER_DEPTH;
    return !catalogued && !tooDeep && scope.follows(owner) && target.code().body() != null;
  }

  /** The async function, if the frame is its own code. */
  private static @Nullable Type functionOf(Frame frame) {
    return Stream.iterate(frame, Objects::nonNull, Frame::enclosing)
        .map(Frame::self)
        .filter(Value.Self.class::isInstance)
        .map(Value::type)
        .findFirst()
        .orElse(null);
  }

  /** The caller is the async function, where it makes the call itself. */
  private List<Target> implementations(
      Value receiver, Type declared, Method method, @Nullable Type caller) {
    if (receiver instanceof Value.Constant constant && constant.constant() == null) {
      return List.of();
    }
    if (receiver instanceof Value.Lambda lambda) {
      Method inherited = Scope.dispatch(lambda.type(), method);
      return List.of(
          new Target(inherited.is(Method.Trait.ABSTRACT) ? lambda.closure() : inherited, lambda));
    }
    Type type = receiver.type();
    if (type != null && (receiver instanceof Value.Made || receiver instanceof Value.Self)) {
      // A cast or a type test can rule an origin out.
      return type.ancestry().contains(method.owner())
          ? List.of(new Target(Scope.dispatch(type, method), receiver))
          : List.of();
    }
    Type bound = type != null && type.ancestry().contains(declared) ? type : declared;
    if (bound.name().equals(Names.RESULT_FUTURE)) {
      // Flink supplies it, even where its sources and other implementations are in the tree.
      return unseen(bound, method);
    }
    return scope.follows(bound)
        ? choices.computeIfAbsent(
            Arrays.asList(bound, method, caller),
            unused -> allImplementations(bound, method, caller))
        : List.of(new Target(method, Value.Unknown.instanceOf(bound)));
  }

  private List<Target> allImplementations(Type bound, Method method, @Nullable Type caller) {
    int limit = caller == null ? MAX_IMPLEMENTATIONS : MAX_OWN_IMPLEMENTATIONS;
    if (Scope.dispatch(bound, method).is(Method.Trait.ABSTRACT)
        && scope.program().hasMoreHeirsThan(bound, Math.max(limit, 2 * MAX_IMPLEMENTATIONS))) {
      return unseen(bound, method);
    }
    Set<Target> targets = new LinkedHashSet<>();
    for (Type type : findConcreteTypes(bound)) {
      Method target = Scope.dispatch(type, method);
      Type narrowest = target.owner().ancestry().contains(bound) ? target.owner() : bound;
      targets.add(new Target(target, Value.Unknown.instanceOf(narrowest)));
    }
    Method declared = Scope.dispatch(bound, method);
    boolean isFunctional =
        bound.isAbstract()
            && declared.is(Method.Trait.ABSTRACT)
            && declared.owner().methods().contains(declared)
            && bound.ancestry().stream()
                .filter(type -> !type.name().equals(Names.OBJECT))
                .flatMap(type -> type.methods().stream())
                .filter(each -> Scope.dispatch(bound, each).is(Method.Trait.ABSTRACT))
                .allMatch(each -> each.name().equals(method.name()));
    List<Closure> lambdas =
        isFunctional && targets.size() <= MAX_IMPLEMENTATIONS
            ? scope.program().closuresOf(bound.name())
            : List.of();
    lambdas.forEach(lambda -> targets.add(new Target(lambda, null)));
    long anonymous =
        isFunctional
            ? targets.stream()
                .filter(
                    target -> target.code() instanceof Method body && body.owner().isAnonymous())
                .count()
            : 0;
    long foreign =
        lambdas.stream()
            .filter(
                lambda ->
                    caller == null
                        || !caller.ancestry().contains(lambda.owner())
                        || !isKeptInAField(lambda))
            .count();
    if (foreign + anonymous > MAX_LAMBDAS || targets.size() > limit) {
      return unseen(bound, method);
    }
    targets.removeIf(target -> Lent.isOnlyLent(target.code(), scope));
    if (targets.isEmpty()) {
      targets.add(new Target(declared, Value.Unknown.instanceOf(bound)));
    }
    return List.copyOf(targets);
  }

  /** As a strategy is that goes into a map of the function. */
  private static boolean isKeptInAField(Closure lambda) {
    return lambda.host().nodesAndClosures().stream()
        .anyMatch(
            node ->
                (node instanceof Call call
                        ? call.receiver() instanceof Expr.FieldRead
                        : node instanceof Expr.Assign assign
                            && assign.target() instanceof Expr.FieldRead)
                    && node.descendants().contains(lambda));
  }

  private List<Type> findConcreteTypes(Type bound) {
    return Stream.concat(Stream.of(bound), scope.program().subtypesOf(bound.name()).stream())
        .filter(type -> !type.isAbstract() && type.ancestry().contains(bound))
        .distinct()
        .toList();
  }

  private static boolean mayLeadToTheResult(@Nullable Value value) {
    return value instanceof Value.Result
        || value instanceof Value.Self
        || (value instanceof Value.Made made
            ? made.frame().seesTheResult() || Names.isFuture(made.type())
            : value instanceof Value.Lambda lambda && !lambda.frame().isUnderAGuess());
  }

  /** Stands for code that is not followed. */
  private static List<Target> unseen(Type bound, Method method) {
    return List.of(
        new Target(
            new Method(
                bound,
                method.name(),
                Set.of(Method.Trait.ABSTRACT),
                new Signature(method.parameterTypes(), method.returnType())),
            null));
  }
}
