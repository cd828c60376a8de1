package dev.asynclint.runtime;

import java.util.function.Consumer;
import org.apache.flink.streaming.api.functions.async.AsyncFunction;
import org.jspecify.annotations.Nullable;

/** One run of the operator: what its records share. Made and used on the operator thread. */
final class Task<IN, OUT> {
  final AsyncFunction<IN, OUT> function;
  final Clock clock;
  final Timers timers;
  final Mailbox mailbox;
  final Slots<IN, OUT> slots;
  final OperatorMetrics metrics;

  private final Output<OUT> output;
  private final @Nullable Consumer<Event> listener;

  Task(
      AsyncFunction<IN, OUT> function,
      OperatorSettings.Mode mode,
      Clock clock,
      Output<OUT> output,
      OperatorMetrics metrics,
      @Nullable Consumer<Event> listener) {
    this.function = function;
    this.clock = clock;
    this.timers = new Timers(clock);
    this.mailbox = new Mailbox(clock, timers);
    this.slots = new Slots<>(mode);
    this.metrics = metrics;
    this.output = output;
    this.listener = listener;
  }

  void note(Event.Kind kind, long record) {
    if (listener != null) {
      listener.accept(new Event(clock.nanos(), kind, record));
    }
  }

  /** Emits one slot, and leaves the next to a mail of its own, so that other work gets its turn. */
  void emitNext() {
    if (slots.canEmit()) {
      slots.takeNext().emitTo(output);
      if (slots.canEmit()) {
        mailbox.post(this::emitNext);
      }
    }
  }
}
