package dev.asynclint.runtime.testkit;

import dev.asynclint.runtime.Event;
import dev.asynclint.runtime.StalledException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Names what went wrong in a run. */
final class Diagnosis<OUT> {
  private static final int MAX_NAMED = 3;
  private static final int MAX_CAUSES = 20;

  /** Nobody fails a job with one of these on purpose. */
  private static final List<Class<? extends Throwable>> ACCIDENTS =
      List.of(
          NullPointerException.class,
          ClassCastException.class,
          IndexOutOfBoundsException.class,
          java.util.IllegalFormatException.class,
          java.util.NoSuchElementException.class,
          java.util.concurrent.CancellationException.class,
          Error.class);

  private final Run<OUT> run;
  private final Fault fault;
  private final List<?> inputs;
  private final Journal journal;
  private final List<Problem> problems = new ArrayList<>();

  Diagnosis(Run<OUT> run, Fault fault, List<?> inputs, Journal journal) {
    this.run = run;
    this.fault = fault;
    this.inputs = inputs;
    this.journal = journal;
  }

  /**
   * The run with its problems.
   *
   * @param stuckAt where the operator thread was when the run was given up
   */
  Run<OUT> conclude(@Nullable String stuckAt, List<String> threadsLeft, boolean overridesTimeout) {
    findWaits(stuckAt);
    findSecondResults();
    boolean leftOpen = findOpenRecords();
    Throwable failure = run.failure();
    if (failure instanceof StalledException stall) {
      add(
          Problem.Kind.NEVER_COMPLETED,
          names(stall.openRecords()) + " never completed" + ", " + stall.consequence());
    } else if (failure != null && !leftOpen) {
      judgeFailure(failure, overridesTimeout);
    }
    if (!threadsLeft.isEmpty()) {
      List<String> kinds =
          threadsLeft.stream().map(name -> name.replaceAll("\\d+", "N")).distinct().toList();
      add(
          Problem.Kind.THREADS_LEFT,
          "threads left after close, which each restart would add to: " + String.join(", ", kinds));
    }
    return new Run<>(
        run.mode(),
        run.scenario(),
        run.outputs(),
        failure,
        List.copyOf(problems),
        run.trace(),
        run.requests(),
        run.metrics());
  }

  private void findWaits(@Nullable String stuckAt) {
    Journal.Wait wait = journal.operatorWait();
    if (wait != null) {
      add(
          Problem.Kind.OPERATOR_THREAD_BLOCKED,
          "operator thread blocked in "
              + wait.in()
              + " at "
              + wait.where()
              + (wait.record() == 0 ? "" : ", first for " + names(List.of(wait.record()))));
    }
    if (stuckAt != null) {
      add(
          Problem.Kind.OPERATOR_THREAD_BLOCKED,
          "the operator thread did not come back from "
              + stuckAt
              + ". No timeout can interrupt it, so Flink would hang.");
    }
    Journal.Wait callback = journal.clientWait();
    if (callback != null) {
      add(
          Problem.Kind.CLIENT_THREAD_BLOCKED,
          "a callback blocked the client's thread in " + callback.in() + " at " + callback.where());
    }
  }

  /** A response that loses the race against {@code timeout} is no fault. */
  private void findSecondResults() {
    List<Long> twice = new ArrayList<>(recordsWith(Event.Kind.RESULT_DROPPED));
    twice.removeAll(recordsWith(Event.Kind.TIMED_OUT));
    twice.removeAll(recordsWith(Event.Kind.RETRY_SCHEDULED));
    twice.removeAll(recordsWith(Event.Kind.FAILED));
    if (!twice.isEmpty()) {
      add(
          Problem.Kind.COMPLETED_TWICE,
          names(twice) + " completed twice; Flink keeps the first result and drops the rest");
    }
  }

  /** Records that timed out with no late or silent response to blame. */
  private boolean findOpenRecords() {
    List<Long> open =
        run.trace().stream()
            .filter(event -> event.kind() == Event.Kind.TIMED_OUT && !awaitedRetry(event))
            .filter(
                event ->
                    !mayWaitLong(event)
                        || run.requests().stream()
                            .noneMatch(request -> request.answeredNanos() >= event.nanos()))
            .map(Event::record)
            .toList();
    if (open.isEmpty()) {
      return false;
    }
    if (requestFailed()) {
      add(
          Problem.Kind.FAILURE_LOST,
          names(open)
              + " never completed after a request failed: it waited out its timeout, and the cause was lost");
    } else {
      add(
          Problem.Kind.NEVER_COMPLETED,
          names(open)
              + " never completed before the timeout, although no response kept it waiting that long. If work outside the backends takes long, raise the patience");
    }
    return true;
  }

  private boolean mayWaitLong(Event timeout) {
    return fault.outlastsTheTimeout()
        || recordsWith(Event.Kind.RETRY_SCHEDULED).contains(timeout.record());
  }

  private boolean awaitedRetry(Event timeout) {
    List<Event> before = run.trace().subList(0, run.trace().indexOf(timeout));
    return before.stream()
            .filter(event -> event.record() == timeout.record())
            .reduce((a, b) -> b)
            .map(Event::kind)
            .orElse(null)
        == Event.Kind.RETRY_SCHEDULED;
  }

  /** Failing the job is a fair answer to a failed request, and to a timeout if it is on purpose. */
  private void judgeFailure(Throwable failure, boolean overridesTimeout) {
    List<Long> timedOut = recordsWith(Event.Kind.TIMED_OUT);
    boolean provoked = run.scenario() != Scenario.SLOW || requestFailed();
    if (provoked && !timedOut.isEmpty() && !overridesTimeout) {
      add(
          Problem.Kind.NO_TIMEOUT_OVERRIDE,
          "one slow request failed the job, since timeout is not overridden");
    } else if (!provoked
        || (timedOut.isEmpty() && !requestFailed())
        || isAccident(failure.getCause())) {
      add(Problem.Kind.JOB_FAILED, "the job failed. " + failure.getMessage());
    }
  }

  private static boolean isAccident(@Nullable Throwable cause) {
    return Stream.iterate(cause, Objects::nonNull, Throwable::getCause)
        .limit(MAX_CAUSES)
        .anyMatch(each -> ACCIDENTS.stream().anyMatch(type -> type.isInstance(each)));
  }

  private boolean requestFailed() {
    return run.requests().stream().anyMatch(Run.Request::failed);
  }

  private List<Long> recordsWith(Event.Kind kind) {
    return run.trace().stream()
        .filter(event -> event.kind() == kind)
        .map(Event::record)
        .distinct()
        .sorted()
        .toList();
  }

  private String names(List<Long> records) {
    String named =
        records.stream()
            .limit(MAX_NAMED)
            .map(n -> "record " + n + " (" + inputs.get((int) (n - 1)) + ")")
            .collect(Collectors.joining(", "));
    return records.size() > MAX_NAMED
        ? named + " and " + (records.size() - MAX_NAMED) + " more"
        : named;
  }

  private void add(Problem.Kind kind, String description) {
    problems.add(new Problem(kind, description));
  }
}
