package dev.asynclint.runtime;

import java.util.List;

/**
 * Flink would hang here, with the job RUNNING: the operator waits, and nothing can end the wait.
 */
public final class StalledException extends RuntimeException {
  private final List<Long> openRecords;

  private final String consequence;

  StalledException(String fact, String consequence, List<Long> openRecords) {
    super(fact + ", " + consequence);
    this.consequence = consequence;
    this.openRecords = List.copyOf(openRecords);
  }

  /** The numbers of the records that were never completed, counted from 1. */
  public List<Long> openRecords() {
    return openRecords;
  }

  /** The rest of the message, after the records are named. */
  public String consequence() {
    return consequence;
  }
}
