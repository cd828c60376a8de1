package dev.asynclint.model;

import java.util.List;
import java.util.Set;

/** The few types that the analyses know by name. What their methods do is catalogued. */
public final class Names {
  public static final String OBJECT = "java.lang.Object";
  public static final String THROWABLE = "java.lang.Throwable";
  public static final String RUNTIME_EXCEPTION = "java.lang.RuntimeException";
  public static final String INTERRUPTED = "java.lang.InterruptedException";
  public static final String SERIALIZABLE = "java.io.Serializable";
  public static final String COLLECTION = "java.util.Collection";
  public static final String EXECUTOR = "java.util.concurrent.Executor";
  public static final String TIME_UNIT = "java.util.concurrent.TimeUnit";
  public static final String COMPLETION_STAGE = "java.util.concurrent.CompletionStage";
  public static final String COMPLETABLE_FUTURE = "java.util.concurrent.CompletableFuture";
  public static final String ASYNC_FUNCTION =
      "org.apache.flink.streaming.api.functions.async.AsyncFunction";
  public static final String RICH_ASYNC_FUNCTION =
      "org.apache.flink.streaming.api.functions.async.RichAsyncFunction";
  public static final String RESULT_FUTURE =
      "org.apache.flink.streaming.api.functions.async.ResultFuture";
  public static final String TUPLE = "org.apache.flink.api.java.tuple.Tuple";

  /** Stands for a type of which not even the name is known. */
  public static final String UNKNOWN = "?";

  private static final List<String> FUTURES =
      List.of("java.util.concurrent.Future", COMPLETION_STAGE, "io.vertx.core.Future");

  private static final Set<String> PLAIN_VALUES =
      Set.of(
          "boolean",
          "byte",
          "char",
          "short",
          "int",
          "long",
          "float",
          "double",
          "java.lang.Boolean",
          "java.lang.Integer",
          "java.lang.Long",
          "java.lang.Double",
          "java.lang.String");

  private Names() {}

  /** Whether its values are numbers, booleans, characters or strings, which refer to nothing. */
  public static boolean isPlainValue(Type type) {
    return PLAIN_VALUES.contains(type.name());
  }

  public static boolean isFlag(Type type) {
    return switch (type.name()) {
      case "boolean", "java.lang.Boolean", "java.util.concurrent.atomic.AtomicBoolean" -> true;
      default -> false;
    };
  }

  public static boolean isFutureState(Type type) {
    return type.name().replace('$', '.').equals("java.util.concurrent.Future.State");
  }

  public static boolean isFuture(Type type) {
    for (Type ancestor : type.ancestry()) {
      if (FUTURES.contains(ancestor.name())) {
        return true;
      }
    }
    return false;
  }
}
