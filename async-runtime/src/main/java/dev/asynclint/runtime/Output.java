package dev.asynclint.runtime;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes what the operator emits, on the operator thread. */
@FunctionalInterface
public interface Output<T> {
  void emit(@Nullable T value, long timestamp);

  default void watermark(long timestamp) {}

  /** Adds the values and watermarks to a list. */
  static <T> Output<T> into(List<Element<T>> elements) {
    return new Output<>() {
      @Override
      public void emit(@Nullable T value, long timestamp) {
        elements.add(new Element.Value<>(value, timestamp));
      }

      @Override
      public void watermark(long timestamp) {
        elements.add(new Element.Watermark<>(timestamp));
      }
    };
  }
}
