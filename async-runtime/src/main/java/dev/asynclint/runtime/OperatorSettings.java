package dev.asynclint.runtime;

import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.streaming.api.functions.async.AsyncRetryStrategy;
import org.jspecify.annotations.Nullable;

/** The arguments of {@code AsyncDataStream.orderedWait} and its kin. Immutable. */
public final class OperatorSettings {
  private static final int DEFAULT_CAPACITY = 100;

  /** The order in which results are emitted. */
  public enum Mode {
    /** As their inputs arrived. */
    ORDERED,
    /** As they complete, between two watermarks. */
    UNORDERED
  }

  private Mode mode;
  private long timeoutMillis;
  private int capacity = DEFAULT_CAPACITY;
  private @Nullable AsyncRetryStrategy<?> retryStrategy;
  private @Nullable TypeInformation<?> inputType;
  private boolean objectReuse;

  private OperatorSettings(Mode mode, long timeoutMillis) {
    this.mode = Objects.requireNonNull(mode, "mode");
    this.timeoutMillis = timeoutMillis;
  }

  /** As in Flink, the timeout is cut to milliseconds, and zero or less means none. */
  public static OperatorSettings of(Mode mode, long timeout, TimeUnit unit) {
    return new OperatorSettings(mode, unit.toMillis(timeout));
  }

  public static OperatorSettings ordered(long timeout, TimeUnit unit) {
    return of(Mode.ORDERED, timeout, unit);
  }

  public static OperatorSettings unordered(long timeout, TimeUnit unit) {
    return of(Mode.UNORDERED, timeout, unit);
  }

  public OperatorSettings withMode(Mode newMode) {
    return changed(copy -> copy.mode = Objects.requireNonNull(newMode, "mode"));
  }

  /** As in Flink, a capacity below 1 is refused only when the operator opens. */
  public OperatorSettings withCapacity(int slots) {
    return changed(copy -> copy.capacity = slots);
  }

  /** Retries need a timeout. */
  public OperatorSettings withRetries(AsyncRetryStrategy<?> strategy) {
    Objects.requireNonNull(strategy, "strategy");
    if (timeoutMillis <= 0) {
      throw new IllegalArgumentException(
          "Retries need a timeout of at least 1 ms, not " + timeoutMillis + " ms");
    }
    return changed(copy -> copy.retryStrategy = strategy);
  }

  /** Copies each input on entry, as Flink does when object reuse is on. */
  public OperatorSettings withObjectReuse() {
    return changed(copy -> copy.objectReuse = true);
  }

  /** The type whose serializer copies inputs. By default Flink derives it from each input. */
  public OperatorSettings withInputType(TypeInformation<?> type) {
    return changed(copy -> copy.inputType = Objects.requireNonNull(type, "type"));
  }

  public Mode mode() {
    return mode;
  }

  public long timeoutMillis() {
    return timeoutMillis;
  }

  public int capacity() {
    return capacity;
  }

  @Nullable AsyncRetryStrategy<?> retryStrategy() {
    return retryStrategy;
  }

  @Nullable TypeInformation<?> inputType() {
    return inputType;
  }

  boolean objectReuse() {
    return objectReuse;
  }

  private OperatorSettings changed(Consumer<OperatorSettings> change) {
    OperatorSettings copy = new OperatorSettings(mode, timeoutMillis);
    copy.capacity = capacity;
    copy.retryStrategy = retryStrategy;
    copy.inputType = inputType;
    copy.objectReuse = objectReuse;
    change.accept(copy);
    return copy;
  }
}
