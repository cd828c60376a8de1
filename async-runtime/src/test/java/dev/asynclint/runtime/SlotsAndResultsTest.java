package dev.asynclint.runtime;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.asynclint.runtime.OperatorSettings.Mode;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.streaming.api.functions.async.AsyncFunction;
import org.apache.flink.streaming.api.functions.async.ResultFuture;

class SlotsAndResultsTest {
  private final IOException down = new IOException("down");

  /** Answers record 1 from another thread, and record 2 in timeout. */
  private static final class NamesItsThreads implements AsyncFunction<Integer, String> {
    @Override
    public void asyncInvoke(Integer input, ResultFuture<String> result)
        throws InterruptedException {
      String name = Thread.currentThread().getName();
      if (input == 1) {
        Thread other =
            new Thread(
                () -> result.complete(() -> List.of(name, Thread.currentThread().getName())));
        other.start();
        other.join();
      }
    }

    @Override
    public void timeout(Integer input, ResultFuture<String> result) {
      result.complete(List.of(Thread.currentThread().getName()));
    }
  }

  @InBothModes
  @Contract(1)
  void invocationTimeoutAndEmissionShareOneThread(Mode mode) {
    List<String> names = new ArrayList<>();
    Output<String> output =
        (name, timestamp) -> names.addAll(List.of(name, Thread.currentThread().getName()));
    try (var operator =
        new AsyncOperator<>(
            new NamesItsThreads(), Rig.settings(mode, 5), new RealClock(), output)) {
      operator.open();
      operator.process(1);
      operator.process(2);
      assertThat(
              assertThrows(
                  CompletionException.class,
                  CompletableFuture.runAsync(operator::runDueWork, task -> new Thread(task).start())
                      ::join))
          .hasMessageThat()
          .contains("Only the thread that opened");
      operator.endInput();
    }

    assertThat(names).isEqualTo(Collections.nCopies(6, Thread.currentThread().getName()));
  }

  @InBothModes
  @Contract(2)
  void completionFromAnyThreadOnlyQueuesWork(Mode mode) throws InterruptedException {
    Rig rig = Rig.open(mode, 0).send(1, 2);
    Thread other = new Thread(() -> rig.results.get(1).complete(List.of(1)));
    other.start();
    other.join();
    rig.results.get(2).complete(List.of(2));
    assertThat(rig.emitted()).isEmpty();

    rig.operator.runDueWork();
    assertThat(rig.emitted()).isEqualTo("1 2");
  }

  @InBothModes
  @Contract(3)
  void aFinishedResultAndAWatermarkHoldTheirSlots(Mode mode) {
    Rig rig = Rig.open(Rig.settings(mode, 0).withCapacity(3)).send(1);
    rig.operator.watermark(5);
    rig.send(2).complete(2).completeAfter(70, 1);

    rig.send(3);

    assertThat(rig.invokedAt).containsExactly(0L, 0L, 70L).inOrder();
  }

  @InBothModes
  @Contract(4)
  void aFullOperatorTakesNoInputButHandlesTimeouts(Mode mode) {
    Rig rig = Rig.open(Rig.settings(mode, 100).withCapacity(1));
    rig.onTimeout = (input, result) -> result.complete(List.of(-input));

    rig.send(1, 2);

    assertThat(rig.invokedAt).containsExactly(0L, 101L);
    assertThat(rig.emitted()).isEqualTo("-1");
  }

  @InBothModes
  @Contract(5)
  void capacityIs100AndZeroFailsAtTheStart(Mode mode) {
    Rig rig = Rig.open(mode, 0).send(IntStream.range(0, 100).toArray());
    assertThrows(StalledException.class, () -> rig.send(100));

    OperatorSettings accepted = Rig.settings(mode, 0).withCapacity(0);
    assertThrows(IllegalArgumentException.class, () -> Rig.open(accepted));
  }

  @InBothModes
  @Contract(6)
  void aTimedOutRequestFreesItsSlotAndKeepsRunning(Mode mode) {
    Rig rig = Rig.open(Rig.settings(mode, 10).withCapacity(1));
    List<Long> answeredAt = new ArrayList<>();
    rig.onInvoke =
        (input, result) ->
            rig.clock.schedule(Duration.ofSeconds(1), () -> answeredAt.add(rig.clock.millis()));
    rig.onTimeout = (input, result) -> result.complete(List.of());

    rig.send(1, 2, 3).runFor(2_000);

    assertThat(answeredAt).containsExactly(1_000L, 1_011L, 1_022L);
  }

  @InBothModes
  @Contract(7)
  void theFirstCompletionWins(Mode mode) {
    Rig rig = Rig.open(mode, 0).send(1).complete(1);
    rig.results.get(1).complete(List.of(2));
    rig.results.get(1).completeExceptionally(down);

    rig.operator.endInput();

    assertThat(rig.emitted()).isEqualTo("1");
  }

  @InBothModes
  @Contract(8)
  void eachElementIsEmittedWithTheInputsTimestamp(Mode mode) {
    Rig rig = Rig.open(mode, 0);
    rig.onInvoke = (input, result) -> result.complete(Collections.nCopies(input, input));
    rig.operator.process(0, 10);
    rig.operator.process(2, 20);

    rig.operator.endInput();

    assertThat(rig.output).containsExactly(new Element.Value<>(2, 20), new Element.Value<>(2, 20));
  }

  @InBothModes
  @Contract(9)
  void theCollectionIsReadAtEmission(Mode mode) {
    Rig rig = Rig.open(mode, 0).send(1);
    rig.operator.watermark(0);
    List<Integer> reused = new ArrayList<>(List.of(0));
    rig.onInvoke =
        (input, result) -> {
          reused.set(0, input);
          result.complete(reused);
        };

    rig.send(2, 3, 4, 5).complete(1);

    assertThat(rig.emitted()).isEqualTo("1 w0 5 5 5 5");
  }

  @InBothModes
  @Contract(10)
  void aNullCollectionFailsTheJobOrWithRetriesTheCaller(Mode mode) {
    Rig plain = Rig.open(mode, 100).send(1);
    plain.results.get(1).complete((Collection<Integer>) null);
    assertThat(assertThrows(JobFailedException.class, plain.operator::runDueWork))
        .hasCauseThat()
        .isInstanceOf(NullPointerException.class);

    Rig retrying =
        Rig.open(Rig.settings(mode, 100).withRetries(RetriesTest.onAnything(1, 10))).send(1);
    retrying.onTimeout = (input, result) -> result.complete(List.of(-1));
    assertThrows(
        NullPointerException.class,
        () -> retrying.results.get(1).complete((Collection<Integer>) null));
    assertThat(retrying.runFor(200).emitted()).isEqualTo("-1");
  }

  @InBothModes
  @Contract(11)
  void aNullElementIsEmitted(Mode mode) {
    Rig rig = Rig.open(mode, 0);
    rig.onInvoke = (input, result) -> result.complete(Collections.singleton(null));

    assertThat(rig.send(1).runFor(0).emitted()).isEqualTo("null");
  }

  @InBothModes
  @Contract(12)
  void completeExceptionallyFailsTheJobWithItsCause(Mode mode) {
    Rig rig = Rig.open(mode, 100).send(1);
    rig.results.get(1).completeExceptionally(down);

    assertThat(assertThrows(JobFailedException.class, () -> rig.runFor(200)))
        .hasCauseThat()
        .isSameInstanceAs(down);
    assertThat(rig.timedOutAt).isEmpty();
  }

  @InBothModes
  @Contract(13)
  void aThrownExceptionFailsTheJobEvenAfterCompletionAndIsNotRetried(Mode mode) {
    Rig.Behaviour completesThenThrows =
        (input, result) -> {
          result.complete(List.of(input));
          throw down;
        };
    Rig invoking = Rig.open(Rig.settings(mode, 100).withRetries(RetriesTest.onAnything(3, 10)));
    invoking.onInvoke = completesThenThrows;
    assertThat(assertThrows(JobFailedException.class, () -> invoking.send(1)))
        .hasCauseThat()
        .isSameInstanceAs(down);
    assertThrows(JobFailedException.class, () -> invoking.runFor(50));
    assertThat(invoking.invoked).hasSize(1);

    Rig timingOut = Rig.open(mode, 100).send(1);
    timingOut.onTimeout = completesThenThrows;
    assertThat(assertThrows(JobFailedException.class, () -> timingOut.runFor(200)))
        .hasCauseThat()
        .isSameInstanceAs(down);
  }

  @InBothModes
  @Contract(38)
  void metricsCountWhatFlinkDoesNot(Mode mode) {
    Rig rig = Rig.open(Rig.settings(mode, 500).withRetries(RetriesTest.onAnything(1, 10)));
    rig.onTimeout = (input, result) -> result.complete(List.of(-1));
    rig.send(1, 2, 3, 4).completeAfter(20, 1);
    rig.completeAfter(40, 2);
    rig.results.get(3).completeExceptionally(down);
    rig.completeAfter(60, 3);
    OperatorMetrics metrics = rig.operator.metrics();

    rig.runFor(50);
    assertThat(metrics.inFlight()).isEqualTo(2);

    rig.runFor(500);
    assertThat(List.of(metrics.inFlight(), metrics.mostInFlight())).containsExactly(0, 4).inOrder();
    assertThat(List.of(metrics.completed(), metrics.timedOut(), metrics.retried()))
        .containsExactly(4L, 1L, 1L)
        .inOrder();
    assertThat(Stream.of(25, 50, 75, 100).map(p -> metrics.latency(p).toMillis()).toList())
        .containsExactly(20L, 40L, 60L, 501L)
        .inOrder();
  }

  @InBothModes
  void noResultIsLostWhenManyThreadsComplete(Mode mode) {
    AsyncFunction<Integer, Integer> onThePool =
        (input, result) ->
            java.util.concurrent.ForkJoinPool.commonPool()
                .execute(() -> result.complete(List.of(input)));
    List<Integer> output = new ArrayList<>();
    try (var operator =
        new AsyncOperator<Integer, Integer>(
            onThePool,
            Rig.settings(mode, 0).withCapacity(8),
            new RealClock(),
            (value, timestamp) -> output.add(value))) {
      operator.open();
      IntStream.range(0, 20_000).forEach(operator::process);
      operator.endInput();
    }

    assertThat(mode == Mode.ORDERED ? output : output.stream().sorted().toList())
        .containsExactlyElementsIn(IntStream.range(0, 20_000).boxed().toList())
        .inOrder();
  }
}
