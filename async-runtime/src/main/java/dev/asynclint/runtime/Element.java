package dev.asynclint.runtime;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A record or a watermark in a stream. */
public sealed interface Element<T> {
  long NO_TIMESTAMP = Long.MIN_VALUE;

  /** A value, with its timestamp or {@link #NO_TIMESTAMP}. */
  final class Value<T> implements Element<T> {
    private final @Nullable T value;
    private final long timestamp;

    public Value(@Nullable T value, long timestamp) {
      this.value = value;
      this.timestamp = timestamp;
    }

    public @Nullable T value() {
      return value;
    }

    public long timestamp() {
      return timestamp;
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Value<?> that
          && Objects.equals(value, that.value)
          && timestamp == that.timestamp;
    }

    @Override
    public int hashCode() {
      return Objects.hash(value, timestamp);
    }

    @Override
    public String toString() {
      return "Value[value=" + value + ", timestamp=" + timestamp + "]";
    }
  }

  /** A watermark. */
  final class Watermark<T> implements Element<T> {
    private final long timestamp;

    public Watermark(long timestamp) {
      this.timestamp = timestamp;
    }

    public long timestamp() {
      return timestamp;
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Watermark<?> that && timestamp == that.timestamp;
    }

    @Override
    public int hashCode() {
      return Long.hashCode(timestamp);
    }

    @Override
    public String toString() {
      return "Watermark[timestamp=" + timestamp + "]";
    }
  }
}
