package dev.asynclint.runtime;

import org.jspecify.annotations.Nullable;

/** A record or a watermark, from its arrival until it is emitted. */
abstract class Slot<IN, OUT> {
  // The place in the Slots, which alone touches these.
  @Nullable Slot<IN, OUT> previous;
  @Nullable Slot<IN, OUT> next;
  Slots.@Nullable Segment<IN, OUT> segment;

  abstract boolean isDone();

  abstract void emitTo(Output<OUT> output);

  /** The live input. */
  abstract Element<IN> input();

  /** A watermark, which is done from the start. */
  static final class Barrier<IN, OUT> extends Slot<IN, OUT> {
    private final long timestamp;

    Barrier(long timestamp) {
      this.timestamp = timestamp;
    }

    @Override
    boolean isDone() {
      return true;
    }

    @Override
    void emitTo(Output<OUT> output) {
      output.watermark(timestamp);
    }

    @Override
    Element<IN> input() {
      return new Element.Watermark<>(timestamp);
    }
  }
}
