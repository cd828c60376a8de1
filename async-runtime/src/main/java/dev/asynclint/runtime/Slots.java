package dev.asynclint.runtime;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * All that has arrived and is not yet emitted, in the order of arrival. It decides what goes next.
 */
final class Slots<IN, OUT> {
  /** In unordered mode: the records between two watermarks, or one watermark. */
  static final class Segment<IN, OUT> {
    private final Queue<Slot<IN, OUT>> done = new ArrayDeque<>();
  }

  private final boolean ordered;
  private @Nullable Slot<IN, OUT> oldest;
  private @Nullable Slot<IN, OUT> newest;
  private Segment<IN, OUT> currentSegment = new Segment<>();
  private int size;

  Slots(OperatorSettings.Mode mode) {
    ordered = mode == OperatorSettings.Mode.ORDERED;
  }

  int size() {
    return size;
  }

  void add(Slot<IN, OUT> slot) {
    link(newest, slot);
    link(slot, null);
    size++;
    if (ordered) {
      return;
    }
    if (slot instanceof Slot.Barrier) {
      slot.segment = new Segment<>();
      slot.segment.done.add(slot);
      currentSegment = new Segment<>();
    } else {
      slot.segment = currentSegment;
    }
  }

  void markDone(Slot<IN, OUT> slot) {
    if (slot.segment != null) {
      slot.segment.done.add(slot);
    }
  }

  /** Only the oldest segment may emit, so nothing crosses a watermark. */
  boolean canEmit() {
    return oldest != null
        && (oldest.segment == null ? oldest.isDone() : !oldest.segment.done.isEmpty());
  }

  Slot<IN, OUT> takeNext() {
    Slot<IN, OUT> first = Objects.requireNonNull(oldest);
    Slot<IN, OUT> slot = first.segment == null ? first : first.segment.done.remove();
    link(slot.previous, slot.next);
    // The function may hold on to its result, which must not keep the others alive.
    slot.previous = null;
    slot.next = null;
    size--;
    return slot;
  }

  List<Slot<IN, OUT>> all() {
    List<Slot<IN, OUT>> all = new ArrayList<>(size);
    for (Slot<IN, OUT> slot = oldest; slot != null; slot = slot.next) {
      all.add(slot);
    }
    return all;
  }

  private void link(@Nullable Slot<IN, OUT> earlier, @Nullable Slot<IN, OUT> later) {
    if (earlier == null) {
      oldest = later;
    } else {
      earlier.next = later;
    }
    if (later == null) {
      newest = earlier;
    } else {
      later.previous = earlier;
    }
  }
}
