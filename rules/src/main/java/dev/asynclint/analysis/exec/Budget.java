package dev.asynclint.analysis.exec;

import dev.asynclint.model.CannotAnalyse;

/** Bounds the work on one entry point, in instructions run. */
final class Budget {
  /**
   * After so many, a helper that has nothing to do with the result or a wait is not entered, and
   * fewer paths, rounds and retries are kept apart.
   */
  private static final int FOR_DETAIL = 5_000;

  /** Until so many, a helper that leads to a wait is still entered once. */
  private static final int FOR_WAITS = 30_000;

  private static final int FOR_ONE_RECORD = 500_000;

  /** After so many in further records, none is run to see how often a call is made. */
  private static final int FOR_FURTHER_RECORDS = 20_000;

  private int spent;
  private int spentBefore;
  private int headStart;

  void spend() {
    if (++spent > FOR_ONE_RECORD) {
      throw new CannotAnalyse("it has too many paths to follow");
    }
  }

  /** Whether a further record may be run. Where the first has run short, it gets less still. */
  boolean startRecord() {
    boolean isFirst = spentBefore == 0;
    spentBefore += isFirst ? 1 : spent - headStart;
    headStart = isFirst && !coversDetail() ? FOR_DETAIL - FOR_DETAIL / 4 : headStart;
    spent = headStart;
    return spentBefore < FOR_FURTHER_RECORDS;
  }

  /** Whether a further record is run for its waits alone. */
  boolean isShort() {
    return headStart > 0;
  }

  boolean coversDetail() {
    return spent < FOR_DETAIL;
  }

  boolean coversWaits() {
    return spent < FOR_WAITS;
  }
}
