package dev.asynclint.runtime.oracle;

import static com.google.common.truth.Truth.assertThat;

import dev.asynclint.runtime.AsyncOperator;
import dev.asynclint.runtime.Clock;
import dev.asynclint.runtime.OperatorSettings;
import dev.asynclint.runtime.OperatorSettings.Mode;
import dev.asynclint.runtime.RealClock;
import dev.asynclint.runtime.VirtualClock;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.typeutils.base.LongSerializer;
import org.apache.flink.streaming.api.datastream.AsyncDataStream;
import org.apache.flink.streaming.api.functions.async.AsyncFunction;
import org.apache.flink.streaming.api.operators.async.AsyncWaitOperatorFactory;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.util.OneInputStreamOperatorTestHarness;

/** Prints ratios from one run. Start it with {@code mvn -pl async-runtime -P benchmark test}. */
public final class Benchmark {
  private static final int CAPACITY = 100;
  private static final int RECORDS = 2_000_000;
  private static final int WARM_UPS = 3;
  private static final int ROUNDS = 7;
  private static final AsyncFunction<Long, Long> INSTANT =
      (input, result) -> result.complete(Collections.singletonList(input));

  private static ScheduledExecutorService service;
  private static VirtualClock virtual;
  private static long emitted;

  private Benchmark() {}

  public static void main(String[] args) throws Exception {
    for (Mode mode : Mode.values()) {
      compareWithFlink(mode, 0);
      compareWithFlink(mode, 60_000);
    }
    for (Mode mode : Mode.values()) {
      slowService(mode);
    }
    for (Mode mode : Mode.values()) {
      memory(mode);
    }
  }

  /** Both run on a manual clock, and emit into a counter. */
  private static void compareWithFlink(Mode mode, long timeout) throws Exception {
    double[] ours = new double[ROUNDS];
    double[] flink = new double[ROUNDS];
    for (int round = -WARM_UPS; round < ROUNDS; round++) {
      flink[Math.max(round, 0)] = flinkRate(mode, timeout);
      ours[Math.max(round, 0)] = rate(INSTANT, mode, timeout, new VirtualClock(), RECORDS);
    }
    System.out.printf(
        "instant function, %s, timeout %d s: %.1f times Flink (%.1f M against %.1f M records/s)%n",
        mode,
        timeout / 1_000,
        median(ours) / median(flink),
        median(ours) / 1e6,
        median(flink) / 1e6);
  }

  private static void slowService(Mode mode) {
    service = Executors.newSingleThreadScheduledExecutor();
    AsyncFunction<Long, Long> slow =
        (input, result) -> {
          var unused =
              service.schedule(() -> result.complete(List.of(input)), 20, TimeUnit.MILLISECONDS);
        };
    rate(slow, mode, 60_000, new RealClock(), 10_000);
    double rate = rate(slow, mode, 60_000, new RealClock(), 50_000);
    service.shutdown();
    System.out.printf(
        "20 ms service, %s: %.1f%% of capacity / latency (%.0f records/s)%n",
        mode, 100 * rate / (CAPACITY / 0.020), rate);
  }

  /** Every slot is taken all the time, and each record has a timer that never fires. */
  private static void memory(Mode mode) {
    virtual = new VirtualClock();
    AsyncFunction<Long, Long> slow =
        (input, result) ->
            virtual.schedule(
                Duration.ofMillis(1 + input % 7), () -> result.complete(List.of(input)));
    try (AsyncOperator<Long, Long> operator =
        operator(slow, mode, TimeUnit.DAYS.toMillis(1), virtual)) {
      long early = 0;
      for (long i = 1; i <= 10_000_000; i++) {
        operator.process(i);
        if (i % 1_000 == 0) {
          operator.watermark(i);
        }
        early = i == 100_000 ? liveBytes() : early;
      }
      long late = liveBytes();
      System.out.printf(
          "memory, %s: the live heap after 10,000,000 records is %.3f times that after 100,000 (%+d kB), with at most %d in flight%n",
          mode, (double) late / early, (late - early) / 1_000, operator.metrics().mostInFlight());
    }
  }

  private static double rate(
      AsyncFunction<Long, Long> function, Mode mode, long timeout, Clock clock, int records) {
    try (AsyncOperator<Long, Long> operator = operator(function, mode, timeout, clock)) {
      long start = begin();
      for (long i = 0; i < records; i++) {
        operator.process(i);
      }
      operator.endInput();
      return rateSince(start, records);
    }
  }

  private static AsyncOperator<Long, Long> operator(
      AsyncFunction<Long, Long> function, Mode mode, long timeout, Clock clock) {
    OperatorSettings settings =
        OperatorSettings.of(mode, timeout, TimeUnit.MILLISECONDS).withCapacity(CAPACITY);
    AsyncOperator<Long, Long> operator =
        new AsyncOperator<>(function, settings, clock, (value, timestamp) -> emitted++);
    operator.open();
    return operator;
  }

  private static double flinkRate(Mode mode, long timeout) throws Exception {
    var factory =
        new AsyncWaitOperatorFactory<>(
            INSTANT, timeout, CAPACITY, AsyncDataStream.OutputMode.valueOf(mode.name()));
    try (var harness =
        new OneInputStreamOperatorTestHarness<Long, Long>(factory, LongSerializer.INSTANCE)) {
      harness.setOutputCreator(
          serializer ->
              new DiscardedOutput<>() {
                @Override
                public void collect(StreamRecord<Long> record) {
                  emitted++;
                }
              });
      harness.setup(LongSerializer.INSTANCE);
      harness.open();
      long start = begin();
      for (long i = 0; i < RECORDS; i++) {
        harness.processElement(new StreamRecord<>(i));
        // The harness keeps cancelled timers until they fall due, which a real task does not.
        if (timeout > 0 && i % 200 == 0) {
          harness.setProcessingTime(harness.getProcessingTime() + timeout + 1);
        }
      }
      harness.endInput();
      return rateSince(start, RECORDS);
    }
  }

  private static long begin() {
    System.gc();
    emitted = 0;
    return System.nanoTime();
  }

  private static double rateSince(long start, int records) {
    double seconds = (System.nanoTime() - start) / 1e9;
    assertThat(emitted).isEqualTo(records);
    return records / seconds;
  }

  private static long liveBytes() {
    System.gc();
    System.gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }

  private static double median(double[] values) {
    return Arrays.stream(values).sorted().toArray()[values.length / 2];
  }
}
