package dev.asynclint.runtime.table;

import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Comparator;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds the {@code eval} that takes given arguments. It overrides nothing, and may be overloaded.
 */
final class Evals {
  private Evals() {}

  static void requireOne(Object function) {
    if (candidates(function).findAny().isEmpty()) {
      throw new IllegalArgumentException(
          function.getClass().getName() + " has no public eval(CompletableFuture, ...)");
    }
  }

  /** The call of the most specific overload. It throws what {@code eval} throws. */
  static Callable<?> bind(Object function, CompletableFuture<?> future, Object[] arguments) {
    Method eval =
        candidates(function)
            .filter(method -> accepts(method, arguments))
            .reduce((best, other) -> isMoreSpecific(other, best, arguments.length) ? other : best)
            .orElseThrow(
                () ->
                    new IllegalArgumentException(
                        "No eval of "
                            + function.getClass().getName()
                            + " takes "
                            + Arrays.stream(arguments)
                                .map(a -> a == null ? "null" : a.getClass().getSimpleName())
                                .toList()));
    eval.setAccessible(true);
    Object[] packed = pack(eval, future, arguments);
    return () -> {
      try {
        return eval.invoke(function, packed);
      } catch (InvocationTargetException e) {
        throw e.getCause() instanceof Exception thrown ? thrown : e;
      }
    };
  }

  private static Stream<Method> candidates(Object function) {
    return Arrays.stream(function.getClass().getMethods())
        .filter(
            method ->
                method.getName().equals("eval")
                    && method.getParameterCount() > 0
                    && method.getParameterTypes()[0] == CompletableFuture.class)
        .sorted(Comparator.comparing(Method::isVarArgs).thenComparing(Method::toString));
  }

  private static boolean accepts(Method eval, Object[] arguments) {
    int declared = eval.getParameterCount() - 1;
    return (eval.isVarArgs() ? arguments.length >= declared - 1 : arguments.length == declared)
        && IntStream.range(0, arguments.length)
            .allMatch(
                i ->
                    arguments[i] == null
                        ? !typeAt(eval, i).isPrimitive()
                        : boxed(typeAt(eval, i)).isInstance(arguments[i]));
  }

  private static boolean isMoreSpecific(Method one, Method other, int count) {
    return one.isVarArgs() == other.isVarArgs()
        && IntStream.range(0, count)
            .allMatch(i -> boxed(typeAt(other, i)).isAssignableFrom(boxed(typeAt(one, i))));
  }

  private static Object[] pack(Method eval, CompletableFuture<?> future, Object[] arguments) {
    Object[] packed = new Object[eval.getParameterCount()];
    packed[0] = future;
    int fixed = packed.length - (eval.isVarArgs() ? 2 : 1);
    System.arraycopy(arguments, 0, packed, 1, fixed);
    if (eval.isVarArgs()) {
      Object rest = Array.newInstance(typeAt(eval, fixed), arguments.length - fixed);
      for (int i = fixed; i < arguments.length; i++) {
        Array.set(rest, i - fixed, arguments[i]);
      }
      packed[fixed + 1] = rest;
    }
    return packed;
  }

  private static Class<?> typeAt(Method eval, int argument) {
    Class<?>[] types = eval.getParameterTypes();
    return eval.isVarArgs() && argument + 2 >= types.length
        ? types[types.length - 1].getComponentType()
        : types[argument + 1];
  }

  private static Class<?> boxed(Class<?> type) {
    return MethodType.methodType(type).wrap().returnType();
  }
}
