package dev.asynclint.runtime;

import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.flink.streaming.api.functions.async.AsyncFunction;
import org.apache.flink.streaming.api.functions.async.AsyncRetryStrategy;
import org.jspecify.annotations.Nullable;

/**
 * Runs an async function as Flink's operator does. The thread that calls {@link #open} is the
 * operator thread, and makes all further calls.
 *
 * <p>Where Flink would fail the job, a call throws {@link JobFailedException}. Where it would hang,
 * a call throws {@link StalledException}.
 */
public final class AsyncOperator<IN, OUT> implements AutoCloseable {
  private final DeployedFunction<IN, OUT> function;
  private final OperatorSettings settings;
  private final @Nullable AsyncRetryStrategy<OUT> retryStrategy;
  private final Clock clock;
  private final Output<OUT> output;
  private final InputCopier<IN> copier;
  private final OperatorMetrics metrics = new OperatorMetrics();
  private final boolean timeoutOverflows;
  private @Nullable Consumer<Event> listener;
  private @Nullable Task<IN, OUT> task;
  private @Nullable Retries<IN, OUT> retries;
  private long records;
  private boolean inputEnded;
  private boolean closed;

  /**
   * Takes a serialized copy of the function, as a cluster would.
   *
   * @throws org.apache.flink.api.common.InvalidProgramException if the function or the retry
   *     strategy does not serialize
   */
  @SuppressWarnings("unchecked") // As in Flink, a strategy for another type fails when it is used.
  public AsyncOperator(
      AsyncFunction<IN, OUT> function, OperatorSettings settings, Clock clock, Output<OUT> output) {
    this.settings = Objects.requireNonNull(settings, "settings");
    this.clock = Objects.requireNonNull(clock, "clock");
    this.output = Objects.requireNonNull(output, "output");
    this.function = new DeployedFunction<>(Objects.requireNonNull(function, "function"), settings);
    AsyncRetryStrategy<OUT> strategy = (AsyncRetryStrategy<OUT>) settings.retryStrategy();
    this.retryStrategy =
        strategy == null ? null : DeployedFunction.shipped(strategy, "The retry strategy");
    this.copier = new InputCopier<>(settings.inputType());
    // Flink adds the timeout to the time since 1970.
    this.timeoutOverflows = settings.timeoutMillis() > Long.MAX_VALUE - System.currentTimeMillis();
  }

  /** Reports each step of each record to a listener, which must be thread-safe. Call it first. */
  public void trace(Consumer<Event> events) {
    checkState(task == null, "Set the listener before open");
    listener = Objects.requireNonNull(events, "events");
  }

  public void open() {
    start(null);
  }

  /**
   * Opens the operator as after a failure, and invokes the function again for each pending input.
   */
  public void restore(Snapshot<IN> snapshot) {
    start(Objects.requireNonNull(snapshot, "snapshot"));
  }

  /** Takes a record that has no timestamp. */
  public void process(IN input) {
    process(input, Element.NO_TIMESTAMP);
  }

  /** Does the work that is due, waits for a free slot, and calls {@code asyncInvoke}. */
  public void process(IN input, long timestamp) {
    Task<IN, OUT> running = takingInput();
    try {
      admit(running, input, timestamp);
    } catch (Exception e) {
      throw failed(running, e);
    }
  }

  /** Does the work that is due, and waits for a free slot. */
  public void watermark(long timestamp) {
    Task<IN, OUT> running = takingInput();
    guarded(running, () -> admitWatermark(running, timestamp));
  }

  /** Takes results, fires timers and emits, for as long as there is such work. It does not wait. */
  public void runDueWork() {
    drain(running());
  }

  /** Works and waits for the given time, with no new input. */
  public void runFor(Duration time) {
    if (time.isNegative()) {
      throw new IllegalArgumentException("Time cannot run backwards: " + time);
    }
    Task<IN, OUT> running = running();
    long end = Math.addExact(clock.millis(), time.toMillis());
    for (drain(running); clock.millis() < end; drain(running)) {
      guarded(running, () -> running.mailbox.await(end));
    }
  }

  /**
   * Works and waits until everything is emitted. Unlike the end of input, this leaves retries on.
   */
  public void runUntilEmitted() {
    Task<IN, OUT> running = running();
    guarded(running, () -> awaitFewerSlotsThan(1, running, "the result"));
  }

  /** Copies the inputs that are not yet emitted, as they are now. It waits for no request. */
  public Snapshot<IN> snapshot() {
    Task<IN, OUT> running = running();
    try {
      return new Snapshot<>(
          running.slots.all().stream().map(slot -> copier.copy(slot.input())).toList(),
          function.snapshotState());
    } catch (Exception e) {
      throw failed(running, e);
    }
  }

  /** Gives each pending retry its last attempt, and waits until everything is emitted. */
  public void endInput() {
    Task<IN, OUT> running = takingInput();
    inputEnded = true;
    guarded(
        running,
        () -> {
          if (retries != null) {
            retries.endInput();
          }
          awaitFewerSlotsThan(1, running, "the end of input");
        });
  }

  public OperatorMetrics metrics() {
    return metrics;
  }

  /**
   * Calls the function's {@code close}, even if its {@code open} threw. Requests are not cancelled.
   */
  @Override
  public void close() {
    if (task != null && !closed) {
      closed = true;
      try {
        function.close();
      } catch (Exception e) {
        throw new JobFailedException("close threw", e);
      }
    }
  }

  private void start(@Nullable Snapshot<IN> snapshot) {
    checkState(task == null, "The operator has been opened already; a restore needs a new one");
    if (settings.capacity() <= 0) {
      throw new IllegalArgumentException(
          "The capacity must be at least 1, not " + settings.capacity());
    }
    Task<IN, OUT> started =
        new Task<>(function.get(), settings.mode(), clock, output, metrics, listener);
    task = started;
    retries =
        retryStrategy == null ? null : Retries.of(started, retryStrategy, settings.timeoutMillis());
    try {
      function.open(snapshot == null ? null : snapshot.functionState());
    } catch (Exception | Error e) {
      throw started.mailbox.fail("open threw", e);
    }
    for (Element<IN> element : snapshot == null ? List.<Element<IN>>of() : snapshot.pending()) {
      guarded(started, () -> replay(started, copier.copy(element)));
    }
  }

  @SuppressWarnings("NullAway") // A null that was a record's value is one again.
  private void replay(Task<IN, OUT> running, Element<IN> element) throws Exception {
    if (element instanceof Element.Value<IN> record) {
      admit(running, record.value(), record.timestamp());
    } else {
      admitWatermark(running, ((Element.Watermark<IN>) element).timestamp());
    }
  }

  private void admit(Task<IN, OUT> running, IN input, long timestamp) throws Exception {
    IN own = settings.objectReuse() ? copier.copy(input) : input;
    awaitFewerSlotsThan(settings.capacity(), running, "a free slot");
    Request<IN, OUT> request = new Request<>(running, ++records, own, timestamp);
    running.slots.add(request);
    metrics.countStart();
    Retries<IN, OUT>.Attempts attempts = retries == null ? null : retries.attemptsOf(request);
    if (settings.timeoutMillis() > 0) {
      Mailbox.Action timeOut =
          attempts == null ? () -> request.timeOut(request) : attempts::timeOut;
      if (timeoutOverflows) {
        running.mailbox.post(timeOut);
      } else {
        request.setTimer(running.timers.set(settings.timeoutMillis(), timeOut));
      }
    }
    request.invoke(attempts == null ? request : attempts);
  }

  private void admitWatermark(Task<IN, OUT> running, long timestamp) throws Exception {
    awaitFewerSlotsThan(settings.capacity(), running, "a free slot");
    running.slots.add(new Slot.Barrier<>(timestamp));
    running.emitNext();
  }

  private void awaitFewerSlotsThan(int limit, Task<IN, OUT> running, String purpose)
      throws Exception {
    while (running.slots.size() >= limit) {
      if (!running.mailbox.runNext() && !running.mailbox.await(Clock.NEVER)) {
        throw Stalls.explain(running.slots.all(), purpose);
      }
    }
    running.mailbox.throwIfFailed();
  }

  private Task<IN, OUT> takingInput() {
    Task<IN, OUT> running = running();
    checkState(!inputEnded, "The input has ended");
    drain(running);
    return running;
  }

  private static void drain(Task<?, ?> running) {
    try {
      boolean more = true;
      while (more) {
        more = running.mailbox.runNext();
      }
    } catch (Exception | Error e) {
      throw failed(running, e);
    }
  }

  private Task<IN, OUT> running() {
    if (task == null || closed) {
      throw new IllegalStateException(
          closed ? "The operator is closed" : "Call open or restore first");
    }
    checkState(
        task.mailbox.isOperatorThread(), "Only the thread that opened the operator may use it");
    task.mailbox.throwIfFailed();
    return task;
  }

  private static void guarded(Task<?, ?> running, Mailbox.Action action) {
    try {
      action.run();
    } catch (Exception | Error e) {
      throw failed(running, e);
    }
  }

  private static RuntimeException failed(Task<?, ?> running, Throwable cause) {
    if (cause instanceof StalledException stalled) {
      return stalled;
    } else if (cause instanceof InterruptedException) {
      Thread.currentThread().interrupt();
    }
    return running.mailbox.fail("The operator failed", cause);
  }

  private static void checkState(boolean holds, String otherwise) {
    if (!holds) {
      throw new IllegalStateException(otherwise);
    }
  }
}
