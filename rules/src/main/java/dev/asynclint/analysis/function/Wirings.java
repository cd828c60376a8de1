package dev.asynclint.analysis.function;

import dev.asynclint.analysis.value.Frame;
import dev.asynclint.analysis.value.Scope;
import dev.asynclint.analysis.value.Value;
import dev.asynclint.analysis.value.Values;
import dev.asynclint.model.Body;
import dev.asynclint.model.Call;
import dev.asynclint.model.Expr;
import dev.asynclint.model.Method;
import dev.asynclint.model.Node;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The calls of {@code AsyncDataStream.*Wait*} in the sources, by the function that they wire in.
 */
public final class Wirings {
  private static final String ASYNC_DATA_STREAM =
      "org.apache.flink.streaming.api.datastream.AsyncDataStream";
  private static final int DEFAULT_CAPACITY = 100;

  /**
   * One such call.
   *
   * @param capacity null where it is not a constant
   */
  public record Wiring(Method host, Call call, @Nullable Integer capacity) {
    public Expr function() {
      return call.arguments().get(1);
    }
  }

  private final Map<Object, List<Wiring>> byFunction = new HashMap<>();

  public Wirings(Scope scope) {
    Values values = new Values(scope, unused -> List.of());
    for (Method host : scope.program().callersOf(ASYNC_DATA_STREAM)) {
      Body body = host.body();
      for (Node node : body == null ? List.<Node>of() : body.block().descendantsAndClosures()) {
        if (node instanceof Call call && isWait(call)) {
          add(host, call, values);
        }
      }
    }
  }

  public List<Wiring> of(AsyncFunction function) {
    Object key = function.closure() != null ? function.closure() : function.type();
    return byFunction.getOrDefault(key, List.of());
  }

  private void add(Method host, Call call, Values values) {
    Frame frame = values.frames().unbound(host);
    Expr argument = call.argumentOfType("int");
    Integer capacity =
        argument == null
            ? Integer.valueOf(DEFAULT_CAPACITY)
            : values.apparentNumber(argument, frame).orElse(null);
    Wiring wiring = new Wiring(host, call, capacity);
    for (Value origin : values.of(wiring.function(), frame)) {
      Object key = origin instanceof Value.Lambda lambda ? lambda.closure() : origin.type();
      byFunction.computeIfAbsent(key, unused -> new ArrayList<>()).add(wiring);
    }
  }

  private static boolean isWait(Call call) {
    return call.method().owner().name().equals(ASYNC_DATA_STREAM)
        && call.method().name().contains("Wait")
        && call.arguments().size() >= 4;
  }
}
