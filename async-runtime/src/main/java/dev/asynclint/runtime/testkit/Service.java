package dev.asynclint.runtime.testkit;

import dev.asynclint.runtime.Clock;
import dev.asynclint.runtime.VirtualClock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Answers the requests of one run, by its scenario, in simulated time. */
final class Service {
  private static final int MISBEHAVING_REQUEST = 3;
  private static final long LONGEST_LATENCY_MILLIS = 100;

  /** In tenths of the longest latency: uneven, so that responses overtake each other. */
  private static final int[] LATENCIES = {10, 6, 8};

  private final VirtualClock time;
  private final Scenario scenario;
  private final List<?> inputs;
  private final long timeoutMillis;
  private final Journal journal;
  private final Executor clientThread;
  private final AtomicInteger undelivered = new AtomicInteger();
  private final List<Run.Request> requests = new ArrayList<>();
  private final Map<Thread, CompletableFuture<Boolean>> blocked = new ConcurrentHashMap<>();
  private int unanswered;
  private int counted;
  private boolean stopped;

  Service(
      VirtualClock time,
      Scenario scenario,
      List<?> inputs,
      long timeoutMillis,
      Journal journal,
      Executor clientThread) {
    this.time = time;
    this.scenario = scenario;
    this.inputs = new ArrayList<>(inputs);
    this.timeoutMillis = timeoutMillis;
    this.journal = journal;
    this.clientThread = clientThread;
  }

  <V> CompletableFuture<V> call(@Nullable Object key, Supplier<V> answer) {
    CompletableFuture<V> reply = new CompletableFuture<>();
    send(
        key,
        fails -> {
          undelivered.incrementAndGet();
          clientThread.execute(() -> deliver(reply, fails, key, answer));
        });
    return reply;
  }

  <V> V callBlocking(@Nullable Object key, Supplier<V> answer) {
    Thread caller = Thread.currentThread();
    journal.noteWait(caller, "Backend.callBlocking", caller.getStackTrace());
    CompletableFuture<Boolean> failed = new CompletableFuture<>();
    synchronized (this) {
      if (stopped) {
        throw new Backend.Failure("The run is over");
      }
      send(key, failed::complete);
      blocked.put(caller, failed);
    }
    try {
      return respond(failed.join(), key, answer);
    } finally {
      blocked.remove(caller);
    }
  }

  /** Whether the thread waits for a response that has not been given. */
  boolean isBlocked(Thread thread) {
    CompletableFuture<Boolean> response = blocked.get(thread);
    return response != null && !response.isDone();
  }

  /** Whether the thread has been given its response, and has yet to go on. */
  boolean isWaking(Thread thread) {
    CompletableFuture<Boolean> response = blocked.get(thread);
    return response != null && response.isDone();
  }

  boolean isDelivering() {
    return undelivered.get() > 0;
  }

  synchronized int unanswered() {
    return unanswered;
  }

  synchronized List<Run.Request> requests() {
    return List.copyOf(requests);
  }

  /** Frees the threads that still wait, so that they do not count as left behind. */
  synchronized void stop() {
    stopped = true;
    blocked.values().forEach(response -> response.complete(true));
  }

  private synchronized void send(@Nullable Object key, Consumer<Boolean> respond) {
    int index = requests.size();
    // What open and close ask for is answered plainly.
    Scenario fate =
        journal.hasRecords() && ++counted == Math.min(MISBEHAVING_REQUEST, inputs.size())
            ? scenario
            : Scenario.SLOW;
    Run.Request request = new Run.Request(key, time.nanos(), Clock.NEVER, false, ++unanswered);
    requests.add(request);
    journal.noteActivity();
    // Where the key is an input, its latency does not depend on which thread asks first.
    int position = inputs.indexOf(key);
    if (fate != Scenario.SILENT) {
      time.schedule(
          latency(position < 0 ? index : position, fate),
          () -> {
            boolean fails = fate == Scenario.FAILING;
            synchronized (this) {
              requests.set(
                  index,
                  new Run.Request(
                      key, request.sentNanos(), time.nanos(), fails, request.inFlight()));
              unanswered--;
            }
            respond.accept(fails);
          });
    }
  }

  private Duration latency(int index, Scenario fate) {
    long longest =
        timeoutMillis > 0
            ? Math.min(LONGEST_LATENCY_MILLIS, timeoutMillis / 10)
            : LONGEST_LATENCY_MILLIS;
    Duration usual =
        Duration.ofMillis(longest).multipliedBy(LATENCIES[index % LATENCIES.length]).dividedBy(10);
    return fate == Scenario.LATE ? usual.plusMillis(Math.max(0, timeoutMillis) + 2) : usual;
  }

  private <V> void deliver(
      CompletableFuture<V> reply, boolean fails, @Nullable Object key, Supplier<V> answer) {
    try {
      reply.complete(respond(fails, key, answer));
    } catch (RuntimeException e) {
      reply.completeExceptionally(e);
    } finally {
      journal.noteActivity();
      undelivered.decrementAndGet();
    }
  }

  private static <V> V respond(boolean fails, @Nullable Object key, Supplier<V> answer) {
    if (fails) {
      throw new Backend.Failure("The backend failed the request for " + key);
    }
    return answer.get();
  }
}
