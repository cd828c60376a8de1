package dev.asynclint.runtime;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Implements Flink's context interfaces by method name, since they differ between its versions. */
final class Stubs {
  private Stubs() {}

  /** Any method with no answer and no default is unsupported. */
  static <T> T of(Class<T> type, Map<String, Function<Object[], @Nullable Object>> answers) {
    InvocationHandler handler =
        (proxy, method, arguments) -> {
          Function<Object[], @Nullable Object> answer = answers.get(method.getName());
          if (answer != null) {
            return answer.apply(arguments);
          } else if (method.isDefault()) {
            return InvocationHandler.invokeDefault(proxy, method, arguments);
          } else if (method.getDeclaringClass() == Object.class) {
            return method.getName().equals("equals") ? proxy == arguments[0] : method.invoke(type);
          }
          throw new UnsupportedOperationException(
              type.getSimpleName()
                  + "."
                  + method.getName()
                  + " is not supported for async functions here");
        };
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
  }
}
