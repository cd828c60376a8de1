package dev.asynclint.runtime.table;

import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.streaming.api.functions.async.ResultFuture;
import org.apache.flink.streaming.api.functions.async.RichAsyncFunction;
import org.apache.flink.table.functions.FunctionContext;
import org.apache.flink.table.functions.UserDefinedFunction;
import org.apache.flink.types.Row;
import org.jspecify.annotations.Nullable;

/**
 * Calls {@code eval} on the operator thread. There is no timeout hook, so a timeout fails the job.
 */
final class TableRunner<T> extends RichAsyncFunction<Row, T> {
  private static final long serialVersionUID = 1L;

  enum Kind {
    SCALAR,
    TABLE,
    /** A function that a connector or a model provides, whose {@code eval} is Flink's. */
    PROVIDED
  }

  private final UserDefinedFunction function;
  private final Kind kind;

  TableRunner(UserDefinedFunction function, Kind kind) {
    this.function = Objects.requireNonNull(function, "function");
    this.kind = kind;
    Evals.requireOne(function);
  }

  @Override
  public void open(OpenContext context) throws Exception {
    function.open(new FunctionContext(getRuntimeContext()));
  }

  @Override
  public void asyncInvoke(Row row, ResultFuture<T> result) throws Exception {
    Object[] arguments = new Object[row.getArity()];
    Arrays.setAll(arguments, row::getField);
    CompletableFuture<Object> future = new CompletableFuture<>();
    Callable<?> eval = Evals.bind(function, future, arguments);
    var unused = future.whenComplete((value, error) -> deliver(value, error, result));
    try {
      eval.call();
    } catch (Exception e) {
      if (kind == Kind.PROVIDED) {
        throw e;
      }
      result.completeExceptionally(e);
    }
  }

  @Override
  public void timeout(Row row, ResultFuture<T> result) {
    result.completeExceptionally(new TimeoutException("Async function call has timed out."));
  }

  @Override
  public void close() throws Exception {
    function.close();
  }

  /** From a function called in SQL, a null collection is lost, and the record times out. */
  @SuppressWarnings("unchecked") // The future is the one that eval declares.
  private void deliver(@Nullable Object value, @Nullable Throwable error, ResultFuture<T> result) {
    if (error != null) {
      result.completeExceptionally(error);
    } else if (kind == Kind.SCALAR) {
      result.complete(Collections.singleton((T) value));
    } else if (value != null) {
      result.complete((Collection<T>) value);
    } else if (kind == Kind.PROVIDED) {
      result.complete(List.of());
    }
  }
}
