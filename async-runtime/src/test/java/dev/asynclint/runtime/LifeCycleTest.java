package dev.asynclint.runtime;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.asynclint.runtime.OperatorSettings.Mode;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.common.InvalidProgramException;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;
import org.apache.flink.streaming.api.functions.async.AsyncFunction;
import org.apache.flink.streaming.api.functions.async.ResultFuture;
import org.apache.flink.streaming.api.functions.async.RichAsyncFunction;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LifeCycleTest {
  private static final List<String> CALLS = new ArrayList<>();

  @BeforeEach
  void forgetCalls() {
    CALLS.clear();
  }

  @InBothModes
  @Contract(31)
  void aSnapshotHoldsUnemittedInputsAndWatermarks(Mode mode) {
    Rig rig = Rig.open(mode, 0).send(1, 2);
    rig.operator.watermark(5);
    rig.send(3).complete(1, 3);

    assertThat(Rig.text(rig.operator.snapshot().pending())).isEqualTo("2 w5 3");
    assertThat(rig.clock.millis()).isEqualTo(0);
  }

  @InBothModes
  @Contract(32)
  void restoreInvokesEachAgainWithAFreshTimeout(Mode mode) {
    Snapshot<Integer> nearlyExpired = Rig.open(mode, 100).send(1, 2).runFor(95).operator.snapshot();

    Rig restored = Rig.restore(Rig.settings(mode, 100), nearlyExpired).runFor(200);

    assertThat(restored.emitted()).isEqualTo("1 2");
    assertThat(restored.timedOutAt).isEmpty();
  }

  @InBothModes
  @Contract(33)
  void whatWasEmittedAfterTheSnapshotIsRequestedAndEmittedAgain(Mode mode) {
    Rig first = Rig.open(mode, 0).send(1, 2).complete(1);
    Snapshot<Integer> snapshot = first.operator.snapshot();
    assertThat(first.complete(2).emitted()).isEqualTo("1 2");

    Rig second = Rig.restore(Rig.settings(mode, 0), snapshot).runFor(20);

    assertThat(second.invoked).containsExactly(2);
    assertThat(second.emitted()).isEqualTo("2");
  }

  @InBothModes
  @Contract(34)
  void restoreIntoASmallerCapacityEmitsAsItGoes(Mode mode) {
    Snapshot<Integer> seven = Rig.open(mode, 0).send(1, 2, 3, 4, 5, 6, 7).operator.snapshot();

    Rig restored = Rig.restore(Rig.settings(mode, 0).withCapacity(2), seven);

    assertThat(restored.emitted()).isEqualTo("1 2 3 4 5");
    assertThat(restored.runFor(20).emitted()).isEqualTo("1 2 3 4 5 6 7");
  }

  @ParameterizedTest
  @CsvSource({"false, 1101", "true, 101"})
  @Contract(35)
  void theSnapshotReadsTheLiveInput(boolean objectReuse, int seenAfterRestore) {
    AsyncFunction<int[], Integer> adds100 =
        (input, result) -> {
          CALLS.add("saw " + input[0]);
          input[0] += 100;
        };
    OperatorSettings plain = Rig.settings(Mode.ORDERED, 0);
    AsyncOperator<int[], Integer> first =
        operator(adds100, objectReuse ? plain.withObjectReuse() : plain);
    int[] input = {1};
    first.open();
    first.process(input);
    input[0] += 1_000;
    Snapshot<int[]> snapshot = first.snapshot();
    input[0] = -1;

    operator(adds100, plain).restore(snapshot);

    assertThat(CALLS).containsExactly("saw 1", "saw " + seenAfterRestore).inOrder();
  }

  @InBothModes
  @Contract(36)
  void theEndOfInputWaitsForResultsAndTimeouts(Mode mode) {
    Rig rig = Rig.open(mode, 100).send(1, 2);
    rig.onTimeout = (input, result) -> result.complete(List.of(-input));
    rig.completeAfter(50, 1);

    rig.operator.endInput();

    assertThat(rig.emitted()).isEqualTo("1 -2");
  }

  static class NotRich implements AsyncFunction<Integer, Integer> {
    public void open(OpenContext context) {
      CALLS.add("open");
    }

    @Override
    public void asyncInvoke(Integer input, ResultFuture<Integer> result) {}

    public void close() {
      CALLS.add("close");
    }
  }

  static class AsksForKeyedState extends RichAsyncFunction<Integer, Integer> {
    private transient String setUp = "on the client";

    @Override
    public void open(OpenContext context) {
      getRuntimeContext().getMetricGroup().counter("calls").inc();
      CALLS.add(
          "open subtask "
              + getRuntimeContext().getTaskInfo().getIndexOfThisSubtask()
              + ", "
              + setUp);
      getRuntimeContext().getState(new ValueStateDescriptor<>("seen", Integer.class));
    }

    @Override
    public void asyncInvoke(Integer input, ResultFuture<Integer> result) {}

    @Override
    public void close() {
      CALLS.add("close");
    }
  }

  @Test
  @Contract(37)
  void onlyARichFunctionIsOpenedAndItIsClosedEvenIfOpenThrew() {
    try (var plain = operator(new NotRich(), Rig.settings(Mode.ORDERED, 0))) {
      plain.open();
    }
    assertThat(CALLS).isEmpty();

    try (var rich = operator(new AsksForKeyedState(), Rig.settings(Mode.ORDERED, 0))) {
      assertThat(assertThrows(JobFailedException.class, rich::open))
          .hasCauseThat()
          .isInstanceOf(UnsupportedOperationException.class);
    }
    assertThat(CALLS).containsExactly("open subtask 0, null", "close").inOrder();
  }

  @Test
  void aFunctionThatDoesNotSerializeIsRefused() {
    Thread captured = new Thread();
    AsyncFunction<Integer, Integer> function = (input, result) -> captured.start();

    assertThrows(
        InvalidProgramException.class, () -> operator(function, Rig.settings(Mode.ORDERED, 0)));
  }

  static class Counts implements AsyncFunction<Integer, Integer>, CheckpointedFunction {
    private transient ListState<Integer> state;
    private int count;

    @Override
    public void initializeState(FunctionInitializationContext context) throws Exception {
      state =
          context
              .getOperatorStateStore()
              .getListState(new ListStateDescriptor<>("count", Integer.class));
      CALLS.add(context.isRestored() + " " + state.get());
    }

    @Override
    public void asyncInvoke(Integer input, ResultFuture<Integer> result) {
      result.complete(List.of(++count));
    }

    @Override
    public void snapshotState(FunctionSnapshotContext context) throws Exception {
      state.update(List.of(count));
    }
  }

  @Test
  void operatorStateSurvivesARestore() {
    var first = operator(new Counts(), Rig.settings(Mode.ORDERED, 0));
    first.open();
    first.process(7);
    first.process(8);

    operator(new Counts(), Rig.settings(Mode.ORDERED, 0)).restore(first.snapshot());

    assertThat(CALLS).containsExactly("false []", "true [2]").inOrder();
  }

  @Test
  void callsOutOfOrderSayWhatIsWrong() {
    var operator = operator(new Counts(), Rig.settings(Mode.ORDERED, 0));
    assertThat(assertThrows(IllegalStateException.class, () -> operator.process(1)))
        .hasMessageThat()
        .contains("Call open");
    operator.open();
    assertThat(assertThrows(IllegalStateException.class, operator::open))
        .hasMessageThat()
        .contains("opened already");
    operator.endInput();
    assertThat(assertThrows(IllegalStateException.class, () -> operator.process(1)))
        .hasMessageThat()
        .contains("input has ended");
    operator.close();
    assertThat(assertThrows(IllegalStateException.class, operator::snapshot))
        .hasMessageThat()
        .contains("closed");
  }

  private static <T> AsyncOperator<T, Integer> operator(
      AsyncFunction<T, Integer> function, OperatorSettings settings) {
    return new AsyncOperator<>(function, settings, new VirtualClock(), (value, timestamp) -> {});
  }
}
