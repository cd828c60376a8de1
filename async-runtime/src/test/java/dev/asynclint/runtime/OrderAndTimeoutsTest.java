package dev.asynclint.runtime;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.asynclint.runtime.OperatorSettings.Mode;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.flink.streaming.api.functions.async.AsyncFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OrderAndTimeoutsTest {
  @Test
  @Contract(14)
  void orderedModeEmitsInArrivalOrder() {
    assertThat(twoRecordsEachSideOfAWatermark(Mode.ORDERED).complete(4, 3, 2, 1).emitted())
        .isEqualTo("1 2 w5 3 4");
  }

  @Test
  @Contract(15)
  void unorderedModeEmitsInCompletionOrderBetweenWatermarks() {
    Rig rig = twoRecordsEachSideOfAWatermark(Mode.UNORDERED);

    assertThat(rig.complete(4, 2, 3).emitted()).isEqualTo("2");
    assertThat(rig.complete(1).emitted()).isEqualTo("2 1 w5 4 3");
  }

  @InBothModes
  @Contract(16)
  void theBarrierGoesByPositionNotByTimestamp(Mode mode) {
    Rig rig = Rig.open(mode, 0);
    rig.operator.process(1, 30);
    rig.operator.watermark(15);
    rig.operator.process(2, 10);

    assertThat(rig.complete(2).emitted()).isEmpty();
    assertThat(rig.complete(1).emitted()).isEqualTo("1 w15 2");
  }

  @InBothModes
  @Contract(17)
  void theTimeoutStartsWhenTheRecordHasASlot(Mode mode) {
    Rig rig = Rig.open(Rig.settings(mode, 100).withCapacity(1)).send(1);
    rig.onTimeout = (input, result) -> result.complete(List.of());
    rig.completeAfter(80, 1);

    assertThat(rig.send(2).runFor(500).timedOutAt).containsExactly(181L);
  }

  @InBothModes
  @Contract(18)
  void timeoutIsCalledForAnOpenResultAndFailsTheJobByDefault(Mode mode) {
    Rig rig = Rig.open(mode, 100).send(1).complete(1).runFor(50).send(2);

    assertThat(assertThrows(JobFailedException.class, () -> rig.runFor(500)))
        .hasCauseThat()
        .isInstanceOf(TimeoutException.class);
    assertThat(rig.timedOutAt).containsExactly(151L);
  }

  @InBothModes
  @Contract(19)
  void thereIsNoSecondTimer(Mode mode) {
    Rig rig = Rig.open(mode, 100).send(1, 2);
    rig.onTimeout = (input, result) -> {};
    rig.completeAfter(5_000, 1);

    StalledException hang = assertThrows(StalledException.class, rig.operator::endInput);

    assertThat(rig.timedOutAt).containsExactly(101L, 101L);
    assertThat(rig.emitted()).isEqualTo("1");
    assertThat(hang)
        .hasMessageThat()
        .startsWith(
            "Record 2 never completed, and timeout returned without completing the result.");
  }

  @InBothModes
  @Contract(20)
  void aTimeoutCannotInterruptTheOperatorThread(Mode mode) {
    Rig rig = Rig.open(mode, 100);
    rig.onInvoke =
        (input, result) -> {
          rig.clock.advance(Duration.ofMillis(500));
          result.complete(List.of(input));
        };

    assertThat(rig.send(1).runFor(500).emitted()).isEqualTo("1");
    assertThat(rig.timedOutAt).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "0, SECONDS, false",
    "-1, SECONDS, false",
    "500, MICROSECONDS, false",
    "9223372036854775807, MILLISECONDS, true"
  })
  @Contract(21)
  void theTimeoutIsCutToMillisecondsAndTheLargestExpiresAtOnce(
      long timeout, TimeUnit unit, boolean atOnce) {
    Rig rig = Rig.open(OperatorSettings.ordered(timeout, unit));
    rig.onTimeout = (input, result) -> {};

    assertThat(rig.send(1).runFor(1_000_000).timedOutAt)
        .isEqualTo(atOnce ? List.of(0L) : List.of());
  }

  @ParameterizedTest
  @CsvSource({
    "ORDERED, 0, '1 2', 6",
    "UNORDERED, 5, '1 2 4 5', 7",
    "UNORDERED, 0, '1 2 4 5 7 8 10 11', 12"
  })
  @Contract(22)
  void aRecordThatNeverCompletesStopsTheOperatorWithNoError(
      Mode mode, int watermarkAfter, String emitted, int taken) {
    Rig rig = Rig.open(Rig.settings(mode, 0).withCapacity(4));
    rig.onInvoke =
        (input, result) -> {
          if (input % 3 != 0) {
            result.complete(List.of(input));
          }
        };

    StalledException hang =
        assertThrows(
            StalledException.class,
            () -> {
              for (int input = 1; input < 100; input++) {
                rig.send(input);
                if (input == watermarkAfter) {
                  rig.operator.watermark(0);
                }
              }
            });

    assertThat(rig.emitted()).isEqualTo(emitted);
    assertThat(rig.invoked).hasSize(taken);
    assertThat(hang.openRecords()).contains(3L);
  }

  @Test
  void onARealClockAHangEndsAfterThePatience() {
    AsyncFunction<Integer, Integer> never = (input, result) -> {};
    try (var operator =
        new AsyncOperator<Integer, Integer>(
            never,
            Rig.settings(Mode.ORDERED, 0),
            new RealClock(Duration.ofMillis(1)),
            (value, timestamp) -> {})) {
      operator.open();
      operator.process(1);

      assertThat(assertThrows(StalledException.class, operator::endInput))
          .hasMessageThat()
          .contains("there is no timeout");
    }
  }

  private static Rig twoRecordsEachSideOfAWatermark(Mode mode) {
    Rig rig = Rig.open(mode, 0).send(1, 2);
    rig.operator.watermark(5);
    return rig.send(3, 4);
  }
}
