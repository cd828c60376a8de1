package dev.asynclint.analysis.function;

import dev.asynclint.analysis.value.Frame;
import dev.asynclint.analysis.value.Numbers;
import dev.asynclint.analysis.value.Value;
import dev.asynclint.analysis.value.Values;
import dev.asynclint.model.Call;
import dev.asynclint.model.Expr;
import dev.asynclint.model.Field;
import dev.asynclint.model.Node;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A strategy from one of Flink's two builders.
 *
 * @param builder the call that makes the builder, with the attempts and the delays
 * @param conditions the calls of {@code ifResult} and {@code ifException} on it
 */
public record RetryStrategy(Value.Made builder, Call build, List<Value.Returned> conditions) {
  private static final String BUILDERS =
      "org.apache.flink.streaming.util.retryable.AsyncRetryStrategies\\$.*Builder";

  /** Null where the strategy, or part of its building, is out of sight. */
  public static @Nullable RetryStrategy of(Expr strategy, Frame frame, Values values) {
    if (!(values.only(strategy, frame) instanceof Value.Returned built)
        || !built.call().method().name().equals("build")) {
      return null;
    }
    Value.Made builder = builderOf(built.call().receiver(), built.frame(), values);
    if (builder == null) {
      return null;
    }
    List<Value.Returned> conditions = new ArrayList<>();
    List<Frame> hosts =
        new ArrayList<>(new LinkedHashSet<>(List.of(builder.frame(), built.frame())));
    for (int i = 0; i < hosts.size(); i++) {
      Frame host = hosts.get(i);
      for (Node node : host.body().nodesAndClosures()) {
        if (node instanceof Expr.Assign assign
            && !(assign.target() instanceof Expr.Local)
            && builder.equals(builderOf(assign.value(), host, values))) {
          // A builder in a field can be given its conditions anywhere.
          return null;
        } else if (node instanceof Call call
            && call.arguments().stream()
                .anyMatch(argument -> builder.equals(builderOf(argument, host, values)))) {
          List<Frame> helpers = values.helpersGiven(builder, call, host);
          if (helpers.isEmpty()
              || helpers.stream()
                  .anyMatch(helper -> helper.isApproximate() || helper.method().isConstructor())) {
            return null;
          }
          helpers.stream().filter(helper -> !hosts.contains(helper)).forEach(hosts::add);
        } else if (node instanceof Call call
            && isCondition(call)
            && builder.equals(builderOf(call.receiver(), host, values))) {
          conditions.add(new Value.Returned(call, host));
        }
      }
    }
    return new RetryStrategy(builder, built.call(), conditions);
  }

  /** Whether a condition is this constant of {@code RetryPredicates}. */
  public boolean retriesOn(String predicate, Values values) {
    return conditions.stream()
        .map(given -> values.only(given.call().arguments().get(0), given.frame()))
        .map(value -> value instanceof Value.Unknown constant ? constant.holder() : null)
        .anyMatch(holder -> holder instanceof Field field && field.name().equals(predicate));
  }

  public boolean looksAtResults() {
    return conditions.stream()
        .anyMatch(condition -> condition.call().method().name().equals("ifResult"));
  }

  /** The number of retries; null where it is no constant. */
  public @Nullable Long retries(Values values) {
    return argument(0, values);
  }

  /** In milliseconds, before the retry with this number from 0; null where it is no constant. */
  public @Nullable Long delay(int retry, Values values) {
    Long first = argument(1, values);
    List<Expr> arguments = builder.call().arguments();
    if (first == null || retry == 0 || arguments.size() < 4) {
      return first;
    }
    Long largest = argument(2, values);
    Value.Constant factor = values.constant(arguments.get(3), builder.frame());
    return largest != null && factor != null && factor.constant() instanceof Number by
        ? Long.valueOf(Math.min(largest, (long) (first * Math.pow(by.doubleValue(), retry))))
        : null;
  }

  private @Nullable Long argument(int index, Values values) {
    List<Expr> arguments = builder.call().arguments();
    return index < arguments.size()
        ? new Numbers(values, builder.frame()).whole(arguments.get(index))
        : null;
  }

  private static Value.@Nullable Made builderOf(@Nullable Expr expr, Frame frame, Values values) {
    Set<Value> seen = new HashSet<>();
    Value origin = values.only(expr, frame);
    while (origin instanceof Value.Returned step && isCondition(step.call()) && seen.add(step)) {
      origin = values.only(step.call().receiver(), step.frame());
    }
    return origin instanceof Value.Made made && made.type().name().matches(BUILDERS) ? made : null;
  }

  private static boolean isCondition(Call call) {
    return call.method().name().matches("ifResult|ifException") && call.arguments().size() == 1;
  }
}
