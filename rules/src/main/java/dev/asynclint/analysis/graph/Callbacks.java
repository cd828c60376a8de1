package dev.asynclint.analysis.graph;

import dev.asynclint.analysis.graph.Handler.Trigger;
import dev.asynclint.analysis.value.Frame;
import dev.asynclint.analysis.value.Scope;
import dev.asynclint.analysis.value.Value;
import dev.asynclint.analysis.value.Values;
import dev.asynclint.catalogue.Effect;
import dev.asynclint.catalogue.Entry;
import dev.asynclint.model.Call;
import dev.asynclint.model.Closure;
import dev.asynclint.model.Expr;
import dev.asynclint.model.Method;
import dev.asynclint.model.Names;
import dev.asynclint.model.Type;
import dev.asynclint.model.Variable;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the project code in an argument that a library will call, and says when it runs. */
final class Callbacks {
  /** A type with more methods than this is data or a service, not a callback. */
  private static final int MAX_CALLBACK_METHODS = 12;

  private static final Pattern FAILURE_NAME =
      Pattern.compile("(?i).*(fail|error|exception|throwable).*");

  private final Scope scope;
  private final Values values;
  private final Map<Type, List<Method>> methodsByType = new HashMap<>();

  Callbacks(Values values) {
    this.scope = values.scope();
    this.values = values;
  }

  /** The code that runs when a library calls the methods of the type on the expression's value. */
  List<Frame> in(Expr source, Type declared, Frame frame) {
    Set<Frame> found = new LinkedHashSet<>();
    collect(source, declared, frame, found, new HashSet<>());
    return List.copyOf(found);
  }

  /** The functions of a call, such as the loader that a cache is built with. */
  List<Frame> inArgumentsOf(Call call, Frame frame) {
    return IntStream.range(0, call.arguments().size())
        .filter(i -> !call.parameterType(i).isA(Names.EXECUTOR))
        .mapToObj(i -> in(call.arguments().get(i), call.parameterType(i), frame))
        .flatMap(List::stream)
        .toList();
  }

  /** Whether the code implements the callback type of a non-blocking client. */
  boolean belongsToAClient(Frame handler) {
    Type type = handler.code() instanceof Closure closure ? closure.type() : handler.code().owner();
    // An unknown type that has a method of its own for a failure is such a type too.
    boolean hearsOfFailure =
        handler.code() instanceof Method
            && type.methods().stream()
                .anyMatch(
                    method ->
                        method.is(Method.Trait.PUBLIC)
                            && method.parameterTypes().size() == 1
                            && method.parameterTypes().get(0).isA(Names.THROWABLE)
                            && method.returnType().name().equals("void"));
    return hearsOfFailure
        || scope.catalogue().about(type, Effect::isCallback) != null
        || handler.body().parameters().stream()
            .anyMatch(p -> scope.catalogue().isOutcome(p.type()));
  }

  Trigger trigger(Frame handler, @Nullable Effect effect) {
    if (handler.code() instanceof Method method) {
      Type type =
          Objects.requireNonNullElse(
              handler.self() == null ? null : handler.self().type(), method.owner());
      Trigger catalogued = catalogued(type, method);
      if (catalogued != null) {
        return catalogued;
      }
      if (scope.catalogue().about(type, each -> triggerOf(each) != null) != null) {
        return Trigger.OTHER;
      }
    }
    if (effect == Effect.THEN || effect == Effect.STARTS) {
      return Trigger.SUCCESS;
    } else if (effect == Effect.RECOVERS || effect == Effect.SEES_FAILURE) {
      return Trigger.FAILURE;
    }
    List<Variable> parameters = handler.body().parameters();
    boolean takesError = parameters.stream().anyMatch(p -> p.type().isA(Names.THROWABLE));
    boolean namedForFailure =
        handler.code() instanceof Method m && FAILURE_NAME.matcher(m.name()).matches();
    if (namedForFailure || (takesError && parameters.size() == 1)) {
      return Trigger.FAILURE;
    }
    boolean takesOutcome = parameters.stream().anyMatch(p -> scope.catalogue().isOutcome(p.type()));
    return takesError || takesOutcome || (effect != null && effect.isStage())
        ? Trigger.OUTCOME
        : Trigger.SUCCESS;
  }

  private @Nullable Trigger catalogued(Type type, Method method) {
    Entry entry = scope.catalogue().lookUp(type, method);
    return entry == null ? null : triggerOf(entry.effect());
  }

  private static @Nullable Trigger triggerOf(Effect effect) {
    return switch (effect) {
      case ON_SUCCESS -> Trigger.SUCCESS;
      case ON_FAILURE, ON_ANY_FAILURE -> Trigger.FAILURE;
      case ON_CANCEL -> Trigger.CANCELLATION;
      case ON_OUTCOME -> Trigger.OUTCOME;
      default -> null;
    };
  }

  private void collect(Expr source, Type declared, Frame frame, Set<Frame> found, Set<Value> seen) {
    if (callbackMethods(declared).isEmpty() && !declared.isPartlyUnknown()) {
      return;
    }
    for (Value origin : values.of(source, frame)) {
      if (!seen.add(origin)) {
        continue;
      }
      if (origin instanceof Value.Lambda lambda) {
        found.add(values.frames().of(lambda.closure(), lambda, List.of()));
      } else if (origin instanceof Value.OfCall made && scope.effect(made.call()) == Effect.WRAPS) {
        for (int i = 0; i < made.call().arguments().size(); i++) {
          Type wrapped = made.call().parameterType(i);
          collect(made.call().arguments().get(i), wrapped, made.frame(), found, seen);
        }
      } else if (origin.type() != null && scope.follows(origin.type())) {
        // A library's base class, such as an adapter, adds hooks to those of the declared type.
        // An unresolved base may be the declared type, or extend it.
        Type actual = origin.type();
        actual.ancestry().stream()
            .filter(
                type ->
                    type == declared
                        || type.provenance() == Type.Provenance.UNRESOLVED
                        || (!scope.follows(type) && type.ancestry().contains(declared)))
            .flatMap(
                type ->
                    type.isPartlyUnknown() ? publicMethods(actual) : callbackMethods(type).stream())
            .forEach(method -> found.addAll(values.callees().calledBack(origin, method)));
      }
    }
  }

  /** Any of these may implement a callback type whose own methods are not known. */
  private Stream<Method> publicMethods(Type type) {
    return type.ancestry().stream()
        .filter(scope::follows)
        .flatMap(each -> each.methods().stream())
        .filter(
            method ->
                method.is(Method.Trait.PUBLIC)
                    && !method.is(Method.Trait.STATIC)
                    && !method.isConstructor());
  }

  private List<Method> callbackMethods(Type declared) {
    return methodsByType.computeIfAbsent(declared, Callbacks::findCallbackMethods);
  }

  private static List<Method> findCallbackMethods(Type declared) {
    if (declared.isA("java.lang.Thread")) {
      return Objects.requireNonNull(declared.ancestor("java.lang.Runnable")).methods();
    }
    if (!declared.isAbstract()
        || declared.isA("java.lang.Iterable")
        || declared.isA("java.util.Map")) {
      return List.of();
    }
    List<Method> methods =
        declared.ancestry().stream()
            .filter(type -> !type.name().equals(Names.OBJECT))
            .flatMap(type -> type.methods().stream())
            .filter(
                m ->
                    !m.is(Method.Trait.STATIC)
                        && !m.is(Method.Trait.PRIVATE)
                        && !m.name().startsWith("<"))
            .toList();
    long abstractNames =
        methods.stream()
            .filter(m -> m.is(Method.Trait.ABSTRACT))
            .map(Method::name)
            .distinct()
            .count();
    return abstractNames <= MAX_CALLBACK_METHODS ? methods : List.of();
  }
}
