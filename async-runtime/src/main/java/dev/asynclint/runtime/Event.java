package dev.asynclint.runtime;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A step in the life of a record. A completion is reported on the thread that makes it. */
public final class Event {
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

  private final long nanos;
  private final Kind kind;
  private final long record;

  public Event(long nanos, Kind kind, long record) {
    this.nanos = nanos;
    this.kind = kind;
    this.record = record;
  }

  public long nanos() {
    return nanos;
  }

  public Kind kind() {
    return kind;
  }

  /** The record's number in the order of arrival, from 1. */
  public long record() {
    return record;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Event that
        && nanos == that.nanos
        && kind == that.kind
        && record == that.record;
  }

  @Override
  public int hashCode() {
    return Objects.hash(nanos, kind, record);
  }

  @Override
  public String toString() {
    return "Event[nanos=" + nanos + ", kind=" + kind + ", record=" + record + "]";
  }
}
