package dev.asynclint.runtime.testkit;

import dev.asynclint.runtime.Clock;
import dev.asynclint.runtime.Event;
import dev.asynclint.runtime.JobFailedException;
import dev.asynclint.runtime.OperatorMetrics;
import dev.asynclint.runtime.OperatorSettings;
import dev.asynclint.runtime.StalledException;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What happened in one run. */
public final class Run<OUT> {
  /** One call of a backend. */
  public static final class Request {
    private final @Nullable Object key;
    private final long sentNanos;
    private final long answeredNanos;
    private final boolean failed;
    private final int inFlight;

    public Request(
        @Nullable Object key, long sentNanos, long answeredNanos, boolean failed, int inFlight) {
      this.key = key;
      this.sentNanos = sentNanos;
      this.answeredNanos = answeredNanos;
      this.failed = failed;
      this.inFlight = inFlight;
    }

    public @Nullable Object key() {
      return key;
    }

    public long sentNanos() {
      return sentNanos;
    }

    /** {@link Clock#NEVER} if it was not answered during the run. */
    public long answeredNanos() {
      return answeredNanos;
    }

    public boolean failed() {
      return failed;
    }

    /** The unanswered requests at its start, itself included. */
    public int inFlight() {
      return inFlight;
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Request that
          && Objects.equals(key, that.key)
          && sentNanos == that.sentNanos
          && answeredNanos == that.answeredNanos
          && failed == that.failed
          && inFlight == that.inFlight;
    }

    @Override
    public int hashCode() {
      return Objects.hash(key, sentNanos, answeredNanos, failed, inFlight);
    }

    @Override
    public String toString() {
      return "Request[key=%s, sentNanos=%s, answeredNanos=%s, failed=%s, inFlight=%s]"
          .formatted(key, sentNanos, answeredNanos, failed, inFlight);
    }
  }

  private final OperatorSettings.Mode mode;
  private final Scenario scenario;
  private final List<@Nullable OUT> outputs;
  private final @Nullable Throwable failure;
  private final List<Problem> problems;
  private final List<Event> trace;
  private final List<Request> requests;
  private final OperatorMetrics metrics;

  public Run(
      OperatorSettings.Mode mode,
      Scenario scenario,
      List<@Nullable OUT> outputs,
      @Nullable Throwable failure,
      List<Problem> problems,
      List<Event> trace,
      List<Request> requests,
      OperatorMetrics metrics) {
    this.mode = mode;
    this.scenario = scenario;
    this.outputs = outputs;
    this.failure = failure;
    this.problems = problems;
    this.trace = trace;
    this.requests = requests;
    this.metrics = metrics;
  }

  public OperatorSettings.Mode mode() {
    return mode;
  }

  public Scenario scenario() {
    return scenario;
  }

  /** In the order of emission. */
  public List<@Nullable OUT> outputs() {
    return outputs;
  }

  /** The {@link JobFailedException} or {@link StalledException} that ended the run. */
  public @Nullable Throwable failure() {
    return failure;
  }

  public List<Problem> problems() {
    return problems;
  }

  public List<Event> trace() {
    return trace;
  }

  /** The calls of the backends, in the order they were made. */
  public List<Request> requests() {
    return requests;
  }

  public OperatorMetrics metrics() {
    return metrics;
  }

  /** The most requests that the backends had at one time. */
  public int mostRequestsInFlight() {
    return requests.stream().mapToInt(Request::inFlight).max().orElse(0);
  }

  Run<OUT> with(Problem another) {
    List<Problem> all = Stream.concat(problems.stream(), Stream.of(another)).toList();
    return new Run<>(mode, scenario, outputs, failure, all, trace, requests, metrics);
  }

  String name() {
    return (scenario + " response, " + mode).toLowerCase(Locale.ROOT);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Run<?> that
        && mode == that.mode
        && scenario == that.scenario
        && Objects.equals(outputs, that.outputs)
        && Objects.equals(failure, that.failure)
        && Objects.equals(problems, that.problems)
        && Objects.equals(trace, that.trace)
        && Objects.equals(requests, that.requests)
        && Objects.equals(metrics, that.metrics);
  }

  @Override
  public int hashCode() {
    return Objects.hash(mode, scenario, outputs, failure, problems, trace, requests, metrics);
  }

  @Override
  public String toString() {
    return "Run[mode=%s, scenario=%s, outputs=%s, failure=%s, problems=%s, trace=%s, requests=%s, metrics=%s]"
        .formatted(mode, scenario, outputs, failure, problems, trace, requests, metrics);
  }
}
