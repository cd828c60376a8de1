package dev.asynclint.runtime;

import java.util.ArrayDeque;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The operator thread's work: mail from any thread, and timers, in the order they fell due. */
final class Mailbox {
  /** A piece of work. */
  interface Mail {
    /** When it was posted. */
    long postedNanos();

    void run() throws Exception;
  }

  /** Work that may throw. */
  interface Action {
    void run() throws Exception;
  }

  private record Letter(long postedNanos, Action action) implements Mail {
    @Override
    public void run() throws Exception {
      action.run();
    }
  }

  private final Thread operatorThread = Thread.currentThread();
  private final Clock clock;
  private final Timers timers;
  private final Queue<Mail> own = new ArrayDeque<>();
  private final Queue<Mail> fromOtherThreads = new ConcurrentLinkedQueue<>();
  private final AtomicReference<@Nullable JobFailedException> failure = new AtomicReference<>();

  Mailbox(Clock clock, Timers timers) {
    this.clock = clock;
    this.timers = timers;
  }

  boolean isOperatorThread() {
    return Thread.currentThread() == operatorThread;
  }

  void post(Action action) {
    post(new Letter(clock.nanos(), action));
  }

  void post(Mail mail) {
    if (isOperatorThread()) {
      collect();
      own.add(mail);
    } else {
      fromOtherThreads.add(mail);
      LockSupport.unpark(operatorThread);
    }
  }

  /** Fails the job from any thread. The first failure stands, and is returned. */
  JobFailedException fail(String message, @Nullable Throwable cause) {
    failure.compareAndSet(null, new JobFailedException(message, cause));
    if (!isOperatorThread()) {
      LockSupport.unpark(operatorThread);
    }
    return Objects.requireNonNull(failure.get());
  }

  void throwIfFailed() {
    JobFailedException failed = failure.get();
    if (failed != null) {
      throw failed;
    }
  }

  /** Runs the next piece of work, if there is one. */
  boolean runNext() throws Exception {
    throwIfFailed();
    collect();
    Mail mail = own.peek();
    if (!timers.isEmpty()
        && timers.fireOneDueBy(mail == null ? clock.nanos() : mail.postedNanos())) {
      return true;
    } else if (mail == null) {
      return false;
    }
    own.remove().run();
    return true;
  }

  /** Waits for work, until the limit at most; false if none can come. */
  boolean await(long limitMillis) throws InterruptedException {
    return clock.await(
        Math.min(limitMillis, timers.nextMillis()),
        () -> !fromOtherThreads.isEmpty() || failure.get() != null);
  }

  private void collect() {
    for (Mail mail = fromOtherThreads.poll(); mail != null; mail = fromOtherThreads.poll()) {
      own.add(mail);
    }
  }
}
