package dev.asynclint.runtime;

import org.jspecify.annotations.Nullable;

/** A record or a watermark in a stream. */
public sealed interface Element<T> {
  long NO_TIMESTAMP = Long.MIN_VALUE;

  /** A value, with its timestamp or {@link #NO_TIMESTAMP}. */
  record Value<T>(@Nullable T value, long timestamp) implements Element<T> {}

  /** A watermark. */
  record Watermark<T>(long timestamp) implements Element<T> {}
}
