package dev.asynclint.runtime.oracle;

import dev.asynclint.runtime.Clock;
import dev.asynclint.runtime.OperatorSettings.Mode;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;
import org.apache.flink.api.common.operators.MailboxExecutor;
import org.apache.flink.api.common.operators.ProcessingTimeService.ProcessingTimeCallback;
import org.apache.flink.api.common.typeutils.base.IntSerializer;
import org.apache.flink.api.common.typeutils.base.StringSerializer;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.streaming.api.datastream.AsyncDataStream;
import org.apache.flink.streaming.api.functions.async.AsyncRetryStrategy;
import org.apache.flink.streaming.api.operators.async.AsyncWaitOperatorFactory;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.runtime.tasks.ProcessingTimeService;
import org.apache.flink.streaming.util.OneInputStreamOperatorTestHarness;
import org.apache.flink.streaming.util.retryable.AsyncRetryStrategies;
import org.apache.flink.util.function.ThrowingRunnable;

/**
 * Flink's {@code AsyncWaitOperator} in its test harness. The harness has no task loop, so this
 * class plays that part: it runs the mail before each input, and posts each timer as mail one
 * millisecond after its time, as a task's timer service does.
 */
final class FlinkSubject implements Subject {
  private static final class Hang extends RuntimeException {}

  private final World world;
  private final OneInputStreamOperatorTestHarness<Integer, String> harness;
  private MailboxExecutor mailbox;
  private long checkpoints;
  private boolean closed;

  @SuppressWarnings("unchecked")
  FlinkSubject(
      World world, Mode mode, int capacity, long timeout, AsyncRetryStrategy<String> retries)
      throws Exception {
    this.world = world;
    AsyncRetryStrategy<String> strategy =
        retries != null
            ? retries
            : (AsyncRetryStrategy<String>)
                (AsyncRetryStrategy<?>) AsyncRetryStrategies.NO_RETRY_STRATEGY;
    AsyncWaitOperatorFactory<Integer, String> factory =
        new AsyncWaitOperatorFactory<>(
            new World.Scripted(),
            timeout,
            capacity,
            AsyncDataStream.OutputMode.valueOf(mode.name()),
            strategy) {
          @Override
          public void setMailboxExecutor(MailboxExecutor harnessMailbox) {
            mailbox = harnessMailbox;
            super.setMailboxExecutor(new Yielding());
          }

          @Override
          public void setProcessingTimeService(ProcessingTimeService unused) {
            super.setProcessingTimeService(timerService());
          }
        };
    harness = new OneInputStreamOperatorTestHarness<>(factory, IntSerializer.INSTANCE);
    harness.getEnvironment().setExpectedExternalFailureCause(Throwable.class);
    harness.setOutputCreator(serializer -> new LoggedOutput(world));
    harness.setup(StringSerializer.INSTANCE);
  }

  @Override
  public void open(Object snapshot) throws Exception {
    if (snapshot != null) {
      harness.initializeState((OperatorSubtaskState) snapshot);
    }
    harness.open();
  }

  @Override
  public void record(int record, long timestamp) throws Exception {
    drain();
    harness.processElement(new StreamRecord<>(record, timestamp));
  }

  @Override
  public void watermark(long timestamp) throws Exception {
    drain();
    harness.processWatermark(new Watermark(timestamp));
  }

  @Override
  public void waitFor(int millis) throws Exception {
    long end = world.clock.millis() + millis;
    for (drain(); world.clock.millis() < end; drain()) {
      world.clock.await(end, () -> false);
    }
  }

  @Override
  public Object snapshot() throws Exception {
    return harness.snapshot(++checkpoints, 0);
  }

  @Override
  public void endInput() throws Exception {
    harness.endInput();
    stopIfFailed();
  }

  @Override
  public boolean hasFailed() {
    return harness.getEnvironment().getActualExternalFailureCause().isPresent();
  }

  @Override
  public Throwable rootCause(Exception thrown) {
    Throwable cause =
        hasFailed() ? harness.getEnvironment().getActualExternalFailureCause().get() : thrown;
    while (cause.getCause() != null) {
      cause = cause.getCause();
    }
    return cause instanceof Hang ? null : cause;
  }

  @Override
  public void close() {
    closed = true;
    try {
      harness.close();
    } catch (Exception e) {
      throw new AssertionError(e);
    }
  }

  private void drain() {
    do {
      stopIfFailed();
    } while (mailbox.tryYield());
  }

  private void stopIfFailed() {
    if (hasFailed()) {
      throw new IllegalStateException("The task has failed");
    }
  }

  private ProcessingTimeService timerService() {
    return proxy(
        ProcessingTimeService.class,
        (method, arguments) ->
            switch (method) {
              case "getCurrentProcessingTime" -> world.clock.millis();
              case "registerTimer" ->
                  timer((long) arguments[0], (ProcessingTimeCallback) arguments[1]);
              default -> throw new UnsupportedOperationException(method);
            });
  }

  private ScheduledFuture<?> timer(long time, ProcessingTimeCallback callback) {
    AtomicBoolean cancelled = new AtomicBoolean();
    Runnable post =
        () -> {
          if (!cancelled.get() && !closed) {
            mailbox.execute(() -> callback.onProcessingTime(time), "timer");
          }
        };
    if (time < world.clock.millis()) {
      post.run();
    } else {
      world.clock.schedule(Duration.ofMillis(time + 1).minusNanos(world.clock.nanos()), post);
    }
    return proxy(ScheduledFuture.class, (method, arguments) -> !cancelled.getAndSet(true));
  }

  private static <T> T proxy(Class<T> type, BiFunction<String, Object[], Object> calls) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (self, method, arguments) -> calls.apply(method.getName(), arguments)));
  }

  /** The harness's mailbox, where waiting for mail lets the world's time pass. */
  private final class Yielding implements MailboxExecutor {
    @Override
    public void execute(
        MailOptions options,
        ThrowingRunnable<? extends Exception> command,
        String format,
        Object... arguments) {
      mailbox.execute(options, command, format, arguments);
    }

    @Override
    public void yield() {
      while (!tryYield()) {
        if (!world.clock.await(Clock.NEVER, () -> false)) {
          throw new Hang();
        }
      }
    }

    @Override
    public boolean tryYield() {
      stopIfFailed();
      return mailbox.tryYield();
    }

    @Override
    public boolean shouldInterrupt() {
      return false;
    }
  }
}
