package dev.asynclint.runtime.testkit;

import dev.asynclint.runtime.Clock;
import dev.asynclint.runtime.Event;
import dev.asynclint.runtime.JobFailedException;
import dev.asynclint.runtime.OperatorMetrics;
import dev.asynclint.runtime.OperatorSettings;
import dev.asynclint.runtime.StalledException;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What happened in one run.
 *
 * @param outputs in the order of emission
 * @param failure the {@link JobFailedException} or {@link StalledException} that ended the run
 * @param requests the calls of the backends, in the order they were made
 */
public record Run<OUT>(
    OperatorSettings.Mode mode,
    Scenario scenario,
    List<@Nullable OUT> outputs,
    @Nullable Throwable failure,
    List<Problem> problems,
    List<Event> trace,
    List<Request> requests,
    OperatorMetrics metrics) {

  /**
   * One call of a backend.
   *
   * @param answeredNanos {@link Clock#NEVER} if it was not answered during the run
   * @param inFlight the unanswered requests at its start, itself included
   */
  public record Request(
      @Nullable Object key, long sentNanos, long answeredNanos, boolean failed, int inFlight) {}

  /** The most requests that the backends had at one time. */
  public int mostRequestsInFlight() {
    return requests.stream().mapToInt(Request::inFlight).max().orElse(0);
  }

  String name() {
    return (scenario + " response, " + mode).toLowerCase(Locale.ROOT);
  }
}
