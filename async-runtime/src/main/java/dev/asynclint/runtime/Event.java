package dev.asynclint.runtime;

/**
 * A step in the life of a record. A completion is reported on the thread that makes it.
 *
 * @param record its number in the order of arrival, from 1
 */
public record Event(long nanos, Kind kind, long record) {
  /** What happened. */
  public enum Kind {
    /** {@code asyncInvoke} is about to be called. */
    INVOKED,
    /** {@code timeout} is about to be called. */
    TIMED_OUT,
    /** One of those two calls has returned. */
    RETURNED,
    COMPLETED,
    FAILED,
    /** A result was given to a record that already had one, and was dropped. */
    RESULT_DROPPED,
    RETRY_SCHEDULED,
    EMITTED
  }
}
