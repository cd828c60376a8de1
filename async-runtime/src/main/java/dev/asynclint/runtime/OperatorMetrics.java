package dev.asynclint.runtime;

import java.time.Duration;
import org.HdrHistogram.Histogram;

/** The figures that Flink's operator lacks. Read them on the operator thread, or after the run. */
public final class OperatorMetrics {
  private static final int SIGNIFICANT_DIGITS = 3;

  private final Histogram latencyMicros = new Histogram(SIGNIFICANT_DIGITS);
  private int inFlight;
  private int mostInFlight;
  private long timedOut;
  private long retried;

  OperatorMetrics() {}

  /** The records that have been invoked and whose result the operator has not yet received. */
  public int inFlight() {
    return inFlight;
  }

  public int mostInFlight() {
    return mostInFlight;
  }

  /**
   * The records whose result the operator has received, fallbacks from {@code timeout} included.
   */
  public long completed() {
    return latencyMicros.getTotalCount();
  }

  /** The calls of {@code timeout}. */
  public long timedOut() {
    return timedOut;
  }

  /** The calls of {@code asyncInvoke} beyond each record's first. */
  public long retried() {
    return retried;
  }

  /**
   * The time from a record's first invocation to its result, to three digits; zero before any.
   *
   * @param percentile from 0 to 100
   */
  public Duration latency(double percentile) {
    if (!(percentile >= 0 && percentile <= 100)) {
      throw new IllegalArgumentException(
          "A percentile lies between 0 and 100, not at " + percentile);
    }
    return Duration.ofNanos(latencyMicros.getValueAtPercentile(percentile) * 1_000);
  }

  void countStart() {
    mostInFlight = Math.max(mostInFlight, ++inFlight);
  }

  void countResult(long latencyNanos) {
    inFlight--;
    latencyMicros.recordValue(latencyNanos / 1_000);
  }

  void countTimeout() {
    timedOut++;
  }

  void countRetry() {
    retried++;
  }

  @Override
  public String toString() {
    return "%d in flight (at most %d), %d completed, %d timed out, %d retried, median %s, 99th percentile %s"
        .formatted(
            inFlight, mostInFlight, completed(), timedOut, retried, latency(50), latency(99));
  }
}
