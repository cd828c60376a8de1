package dev.asynclint.witness;

import java.lang.reflect.Proxy;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RuntimeContext;
import org.apache.flink.api.common.functions.util.FunctionUtils;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.SimpleCounter;
import org.apache.flink.metrics.groups.OperatorMetricGroup;
import org.apache.flink.streaming.api.functions.async.AsyncFunction;
import org.apache.flink.streaming.api.functions.async.ResultFuture;
import org.apache.flink.streaming.api.functions.async.RichAsyncFunction;

/** Runs a function with a metric group whose counters can be read, as a reporter would. */
final class Metered<I, O> extends RichAsyncFunction<I, O> {
  private static final long serialVersionUID = 1;
  private static final Map<String, Counter> COUNTERS = new ConcurrentHashMap<>();

  private final AsyncFunction<I, O> function;

  Metered(AsyncFunction<I, O> function) {
    this.function = function;
  }

  /** Those of the function that was opened last. */
  static Map<String, Long> counts() {
    return COUNTERS.entrySet().stream()
        .collect(Collectors.toMap(Map.Entry::getKey, each -> each.getValue().getCount()));
  }

  @Override
  public void open(OpenContext context) throws Exception {
    COUNTERS.clear();
    ClassLoader loader = getClass().getClassLoader();
    Object metrics =
        Proxy.newProxyInstance(
            loader,
            new Class<?>[] {OperatorMetricGroup.class},
            (group, counter, name) ->
                COUNTERS.computeIfAbsent((String) name[0], unused -> new SimpleCounter()));
    FunctionUtils.setFunctionRuntimeContext(
        function,
        (RuntimeContext)
            Proxy.newProxyInstance(
                loader,
                new Class<?>[] {RuntimeContext.class},
                (proxy, method, arguments) ->
                    method.getName().equals("getMetricGroup")
                        ? metrics
                        : method.invoke(getRuntimeContext(), arguments)));
    FunctionUtils.openFunction(function, context);
  }

  @Override
  public void asyncInvoke(I input, ResultFuture<O> result) throws Exception {
    function.asyncInvoke(input, result);
  }

  @Override
  public void timeout(I input, ResultFuture<O> result) throws Exception {
    function.timeout(input, result);
  }

  @Override
  public void close() throws Exception {
    FunctionUtils.closeFunction(function);
  }
}
