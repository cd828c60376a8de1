package dev.asynclint.runtime;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.asynclint.runtime.OperatorSettings.Mode;
import java.io.IOException;
import java.io.Serializable;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.function.Predicate;
import org.apache.flink.api.common.InvalidProgramException;
import org.apache.flink.streaming.api.functions.async.AsyncRetryStrategy;
import org.apache.flink.streaming.api.functions.async.ResultFuture;
import org.apache.flink.streaming.util.retryable.AsyncRetryStrategies.ExponentialBackoffDelayRetryStrategyBuilder;
import org.apache.flink.streaming.util.retryable.AsyncRetryStrategies.FixedDelayRetryStrategyBuilder;
import org.apache.flink.streaming.util.retryable.RetryPredicates;

class RetriesTest {
  private static final Rig.Behaviour FAILS =
      (input, result) -> result.completeExceptionally(new IOException());
  private static final Rig.Behaviour FINDS_NOTHING = (input, result) -> result.complete(List.of());

  /** Retries a failure and an empty result. */
  static AsyncRetryStrategy<Integer> onAnything(int retries, long delay) {
    return new FixedDelayRetryStrategyBuilder<Integer>(retries, delay)
        .ifException(RetryPredicates.HAS_EXCEPTION_PREDICATE)
        .ifResult((Predicate<Collection<Integer>> & Serializable) Collection::isEmpty)
        .build();
  }

  @InBothModes
  @Contract(23)
  void retriesNeedATimeout(Mode mode) {
    assertThrows(
        IllegalArgumentException.class, () -> Rig.settings(mode, 0).withRetries(onAnything(1, 1)));
  }

  @InBothModes
  @Contract(24)
  void threeRetriesAreFourInvocationsAndTheLastOutcomeStands(Mode mode) {
    Rig empty = rig(mode, 1_000, onAnything(3, 10), FINDS_NOTHING).send(1).runFor(500);
    assertThat(empty.invoked).hasSize(4);
    assertThat(empty.operator.metrics().completed()).isEqualTo(1);

    Rig failing = rig(mode, 1_000, onAnything(3, 10), FAILS).send(1);
    assertThat(assertThrows(JobFailedException.class, () -> failing.runFor(500)))
        .hasCauseThat()
        .isInstanceOf(IOException.class);
    assertThat(failing.invoked).hasSize(4);
  }

  @InBothModes
  @Contract(25)
  void noPredicateNeverRetriesAndAPlainLambdaDoesNotSerialize(Mode mode) {
    FixedDelayRetryStrategyBuilder<Integer> builder = new FixedDelayRetryStrategyBuilder<>(3, 10);
    assertThat(rig(mode, 1_000, builder.build(), FINDS_NOTHING).send(1).runFor(500).invoked)
        .hasSize(1);

    AsyncRetryStrategy<Integer> withLambda = builder.ifException(error -> true).build();
    assertThat(
            assertThrows(InvalidProgramException.class, () -> rig(mode, 1_000, withLambda, FAILS)))
        .hasMessageThat()
        .contains("retry strategy is not serializable");
  }

  @InBothModes
  @Contract(26)
  void oneTimeoutCoversAllAttempts(Mode mode) {
    Rig rig = rig(mode, 500, onAnything(10, 200), FAILS).send(1);

    assertThrows(JobFailedException.class, () -> rig.runFor(2_000));

    assertThat(rig.invokedAt).containsExactly(0L, 201L, 402L);
    assertThat(rig.timedOutAt).containsExactly(501L);
  }

  @InBothModes
  @Contract(27)
  void whatTimeoutDeliversIsNotRetried(Mode mode) {
    Rig rig = rig(mode, 100, onAnything(3, 10), (input, result) -> {});
    rig.onTimeout = FINDS_NOTHING;

    rig.send(1).runFor(1_000).operator.endInput();

    assertThat(rig.invoked).hasSize(1);
  }

  @InBothModes
  @Contract(28)
  void allAttemptsShareOneResult(Mode mode) {
    Rig rig = rig(mode, 1_000, onAnything(3, 100), (input, result) -> {}).send(1);
    ResultFuture<Integer> first = rig.results.get(1);
    first.complete(List.of());
    rig.runFor(50);
    first.complete(List.of(50));
    assertThat(rig.runFor(100).emitted()).isEmpty();
    assertThat(rig.invoked).hasSize(2);

    first.complete(List.of(150));
    assertThat(rig.runFor(0).emitted()).isEqualTo("150");
  }

  @InBothModes
  @Contract(29)
  void theExceptionTypePredicateDoesNotUnwrap(Mode mode) {
    AsyncRetryStrategy<Integer> onIo =
        new FixedDelayRetryStrategyBuilder<Integer>(3, 10)
            .ifException(RetryPredicates.createExceptionTypePredicate(IOException.class))
            .build();
    Rig rig = rig(mode, 1_000, onIo, FAILS).send(1);
    rig.onInvoke =
        (input, result) -> result.completeExceptionally(new CompletionException(new IOException()));

    assertThrows(JobFailedException.class, () -> rig.runFor(500));
    assertThat(rig.invoked).hasSize(2);
  }

  @InBothModes
  @Contract(30)
  void theExponentialStrategyKeepsOneDelayForAllRecords(Mode mode) {
    AsyncRetryStrategy<Integer> doubling =
        new ExponentialBackoffDelayRetryStrategyBuilder<Integer>(2, 100, 10_000, 2)
            .ifResult((Predicate<Collection<Integer>> & Serializable) Collection::isEmpty)
            .build();

    Rig rig = rig(mode, 60_000, doubling, FINDS_NOTHING).send(1, 2, 3, 4).runFor(5_000);

    assertThat(rig.invokedAt.subList(8, 12).stream().map(time -> time - 102).toList())
        .containsExactly(200L, 400L, 800L, 1_600L);
  }

  @InBothModes
  @Contract(36)
  void atTheEndOfInputAPendingRetryRunsAtOnceAndItsOutcomeIsFinal(Mode mode) {
    Rig rig = rig(mode, 60_000, onAnything(5, 10_000), FINDS_NOTHING).send(1).runFor(5);

    rig.operator.endInput();

    assertThat(rig.invokedAt).containsExactly(0L, 5L);
  }

  private static Rig rig(
      Mode mode, long timeout, AsyncRetryStrategy<Integer> strategy, Rig.Behaviour onInvoke) {
    Rig rig = Rig.open(Rig.settings(mode, timeout).withRetries(strategy));
    rig.onInvoke = onInvoke;
    return rig;
  }
}
