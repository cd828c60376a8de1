package dev.asynclint.analysis.function;

import dev.asynclint.analysis.value.Scope;
import dev.asynclint.model.Call;
import dev.asynclint.model.Closure;
import dev.asynclint.model.Method;
import dev.asynclint.model.Names;
import dev.asynclint.model.Node;
import dev.asynclint.model.Program;
import dev.asynclint.model.Span;
import dev.asynclint.model.Type;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the async functions in the sources. */
public final class AsyncFunctions {

  private static final String TABLE = "org.apache.flink.table.functions.";
  private static final String TABLE_FUNCTION = TABLE + "AsyncTableFunction";
  public static final String SCALAR_FUNCTION = TABLE + "AsyncScalarFunction";

  /** Every async function inherits from one of these. */
  public static final List<String> BASE_TYPES =
      List.of(Names.ASYNC_FUNCTION, TABLE_FUNCTION, SCALAR_FUNCTION);

  /** The hooks that return the result, and the classes that declare them. */
  static final Map<String, String> RETURNING_HOOKS =
      new TreeMap<>(
          Map.of(
              "asyncLookup", TABLE + "AsyncLookupFunction",
              "asyncPredict", TABLE + "AsyncPredictFunction",
              "asyncVectorSearch", TABLE + "AsyncVectorSearchFunction"));

  private AsyncFunctions() {}

  /** An abstract class is included only if no source class stands in for it. */
  public static List<Type> classes(Program program) {
    return standingIn(
        Stream.concat(
                subtypesOf(program, BASE_TYPES),
                program.withUnknownBase(GuessedHooks.TELLING_WORDS).stream()
                    .filter(type -> !GuessedHooks.of(type, program).isEmpty())
                    .flatMap(
                        type ->
                            Stream.concat(
                                Stream.of(type), program.subtypesOf(type.name()).stream())))
            .distinct()
            .toList());
  }

  static List<Type> classes(Program program, Collection<String> bases) {
    return standingIn(subtypesOf(program, bases).distinct().toList());
  }

  private static Stream<Type> subtypesOf(Program program, Collection<String> bases) {
    return bases.stream().flatMap(base -> program.subtypesOf(base).stream());
  }

  private static List<Type> standingIn(List<Type> all) {
    Set<Type> extended = new HashSet<>();
    all.stream()
        .filter(type -> !type.isAbstract())
        .forEach(
            type ->
                type.ancestry().stream()
                    .filter(base -> isTest(base) || !isTest(type))
                    .forEach(extended::add));
    return all.stream().filter(type -> !type.isAbstract() || !extended.contains(type)).toList();
  }

  public static UserFunction of(Type type, Scope scope) {
    List<EntryPoint> entryPoints = new ArrayList<>(timeout(type));
    Method invoke = override(type, Names.ASYNC_FUNCTION, "asyncInvoke");
    if (invoke != null) {
      entryPoints.add(0, new EntryPoint(invoke.name(), invoke, 1));
    }
    RETURNING_HOOKS.forEach(
        (name, base) -> {
          Method hook = override(type, base, name);
          if (hook != null) {
            entryPoints.add(new EntryPoint(name, hook, -1));
          }
        });
    for (Type ancestor : type.ancestry()) {
      for (Method method : ancestor.methods()) {
        if (isEval(method, type) && Scope.dispatch(type, method) == method) {
          entryPoints.add(new EntryPoint(method.name(), method, 0));
        }
      }
    }
    entryPoints.removeIf(entry -> !scope.canSee((Method) entry.code()));
    if (invoke == null && entryPoints.stream().allMatch(EntryPoint::isTimeout)) {
      GuessedHooks.of(type, scope.program()).stream()
          .filter(hook -> entryPoints.stream().noneMatch(known -> known.code() == hook.code()))
          .toList()
          .forEach(entryPoints::add);
    }
    return new UserFunction(
        type, null, Objects.requireNonNull(type.span()), entryPoints, spans(type));
  }

  public static UserFunction of(Closure closure, Scope scope) {
    List<EntryPoint> entryPoints = new ArrayList<>(timeout(closure.type()));
    entryPoints.removeIf(entry -> !scope.canSee((Method) entry.code()));
    Method invoke = override(closure.type(), Names.ASYNC_FUNCTION, "asyncInvoke");
    // A subinterface may implement asyncInvoke and leave a hook of its own to the lambda.
    entryPoints.add(
        0,
        new EntryPoint(
            "asyncInvoke", invoke != null && scope.canSee(invoke) ? invoke : closure, 1));
    return of(closure, entryPoints);
  }

  static UserFunction of(Closure closure, List<EntryPoint> entryPoints) {
    List<Span> ownCode = new ArrayList<>(spans(closure.type()));
    ownCode.add(closure.span());
    // The method that a reference names is the function's body.
    for (Node node : closure.body().nodes()) {
      if (node instanceof Call call
          && call.span().equals(closure.span())
          && call.method().span() != null) {
        ownCode.add(call.method().span());
      }
    }
    return new UserFunction(closure.type(), closure, closure.span(), entryPoints, ownCode);
  }

  /** Whether Flink would call this method, were its class wired into a job. */
  public static boolean isEntryPoint(Method method) {
    String base =
        method.name().equals("asyncInvoke") || method.name().equals("timeout")
            ? Names.ASYNC_FUNCTION
            : RETURNING_HOOKS.get(method.name());
    return base != null
        ? override(method.owner(), base, method.name()) == method
        : isEval(method, method.owner());
  }

  static @Nullable Method override(Type type, String baseName, String methodName) {
    Type base = type.ancestor(baseName);
    for (Method declared : base == null ? List.<Method>of() : base.methods()) {
      if (declared.name().equals(methodName)) {
        Method actual = Scope.dispatch(type, declared);
        return actual == declared ? null : actual;
      }
    }
    return null;
  }

  private static List<EntryPoint> timeout(Type type) {
    Method timeout = override(type, Names.ASYNC_FUNCTION, "timeout");
    return timeout == null ? List.of() : List.of(new EntryPoint(timeout.name(), timeout, 1));
  }

  private static boolean isEval(Method method, Type function) {
    return method.name().equals("eval")
        && method.is(Method.Trait.PUBLIC)
        && (function.isA(TABLE_FUNCTION) || function.isA(SCALAR_FUNCTION))
        && !method.parameterTypes().isEmpty()
        && method.parameterTypes().get(0).name().equals(Names.COMPLETABLE_FUTURE);
  }

  public static List<Span> spans(Type type) {
    return type.ancestry().stream()
        .flatMap(ancestor -> Stream.ofNullable(ancestor.span()))
        .toList();
  }

  private static boolean isTest(Type type) {
    return type.span() != null && type.span().file().isTest();
  }
}
