package dev.asynclint.runtime;

import org.jspecify.annotations.Nullable;

/** The pending timeouts and retries, in one list by due time. Only the operator thread uses it. */
final class Timers {
  /**
   * A timer, which is its own list node, so that setting and cancelling one cost next to nothing.
   */
  static final class Timer {
    private final long dueMillis;
    private final Mailbox.Action action;
    private @Nullable Timer earlier;
    private @Nullable Timer later;

    private Timer(long dueMillis, Mailbox.Action action) {
      this.dueMillis = dueMillis;
      this.action = action;
    }
  }

  private final Clock clock;
  private @Nullable Timer first;
  private @Nullable Timer last;

  Timers(Clock clock) {
    this.clock = clock;
  }

  boolean isEmpty() {
    return first == null;
  }

  long nextMillis() {
    return first == null ? Clock.NEVER : first.dueMillis;
  }

  /** Like Flink's, a timer fires once its time has passed: one millisecond after the delay. */
  Timer set(long delayMillis, Mailbox.Action action) {
    Timer timer = new Timer(clock.millis() + delayMillis + 1, action);
    // Timeouts are all equally long, so the place is almost always the end.
    Timer before = last;
    while (before != null && before.dueMillis > timer.dueMillis) {
      before = before.earlier;
    }
    Timer after = before == null ? first : before.later;
    link(before, timer);
    link(timer, after);
    return timer;
  }

  /** A timer that is already due is as good as mail, and fires all the same. */
  void cancel(@Nullable Timer timer) {
    if (timer != null && timer.dueMillis > clock.millis()) {
      remove(timer);
    }
  }

  boolean fireOneDueBy(long nanos) throws Exception {
    Timer timer = first;
    if (timer == null || timer.dueMillis > nanos / 1_000_000) {
      return false;
    }
    remove(timer);
    timer.action.run();
    return true;
  }

  private void remove(Timer timer) {
    if (timer == first || timer.earlier != null) {
      link(timer.earlier, timer.later);
      timer.earlier = null;
      timer.later = null;
    }
  }

  private void link(@Nullable Timer earlier, @Nullable Timer later) {
    if (earlier == null) {
      first = later;
    } else {
      earlier.later = later;
    }
    if (later == null) {
      last = earlier;
    } else {
      later.earlier = earlier;
    }
  }
}
