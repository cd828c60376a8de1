package dev.asynclint.runtime.table;

import dev.asynclint.runtime.OperatorSettings;
import java.io.Serializable;
import java.util.Collection;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.apache.flink.streaming.api.functions.async.AsyncFunction;
import org.apache.flink.streaming.util.retryable.AsyncRetryStrategies.FixedDelayRetryStrategyBuilder;
import org.apache.flink.streaming.util.retryable.RetryPredicates;
import org.apache.flink.table.functions.AsyncLookupFunction;
import org.apache.flink.table.functions.AsyncScalarFunction;
import org.apache.flink.table.functions.AsyncTableFunction;
import org.apache.flink.table.functions.UserDefinedFunction;
import org.apache.flink.types.Row;

/**
 * Wraps a table function in an {@code AsyncFunction}, as Flink's planner does. Each input is a
 * {@code Row} of arguments, which reach {@code eval} as they are: a lookup takes internal data,
 * such as {@code StringData}.
 */
public final class TableFunctions {
  private static final int RETRIES = 3;
  private static final long RETRY_DELAY_MILLIS = 100;

  private TableFunctions() {}

  /** Emits one value for each input; null stands for SQL NULL. */
  public static <T> AsyncFunction<Row, T> scalar(AsyncScalarFunction function) {
    return new TableRunner<>(function, TableRunner.Kind.SCALAR);
  }

  /** For a function called from SQL, and for lookup, predict and vector search functions. */
  public static <T> AsyncFunction<Row, T> table(AsyncTableFunction<T> function) {
    return new TableRunner<>(function, kindOf(function));
  }

  /** The capacity, timeout and retries that Flink's table options give the function by default. */
  public static OperatorSettings defaultSettings(UserDefinedFunction function) {
    OperatorSettings settings =
        OperatorSettings.ordered(3, TimeUnit.MINUTES)
            .withCapacity(function instanceof AsyncLookupFunction ? 100 : 10);
    FixedDelayRetryStrategyBuilder<Object> retries =
        new FixedDelayRetryStrategyBuilder<>(RETRIES, RETRY_DELAY_MILLIS)
            .ifException(RetryPredicates.HAS_EXCEPTION_PREDICATE);
    return switch (kindOf(function)) {
      case SCALAR -> settings.withRetries(retries.build());
      case TABLE ->
          settings.withRetries(
              retries
                  .ifResult((Predicate<Collection<Object>> & Serializable) Collection::isEmpty)
                  .build());
      case PROVIDED -> settings;
    };
  }

  /** By name, since Flink 1.20 lacks two of the three classes. */
  private static TableRunner.Kind kindOf(UserDefinedFunction function) {
    for (Class<?> type = function.getClass(); type != null; type = type.getSuperclass()) {
      if (type.getName()
          .matches(
              "org\\.apache\\.flink\\.table\\.functions\\.Async(Lookup|Predict|VectorSearch)Function")) {
        return TableRunner.Kind.PROVIDED;
      }
    }
    if (function instanceof AsyncScalarFunction || function instanceof AsyncTableFunction) {
      return function instanceof AsyncScalarFunction
          ? TableRunner.Kind.SCALAR
          : TableRunner.Kind.TABLE;
    }
    throw new IllegalArgumentException(
        function.getClass().getName() + " is not an async table function");
  }
}
