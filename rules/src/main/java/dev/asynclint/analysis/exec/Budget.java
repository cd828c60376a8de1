package dev.asynclint.analysis.exec;

import dev.asynclint.analysis.value.Frame;
import dev.asynclint.model.CannotAnalyse;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Bounds the work on one entry point, in instructions run. The code that holds the result and the
 * helpers that do not are counted apart, so that a large client costs the function no detail.
 */
final class Budget {
  /** After so many, fewer paths, rounds and retries are kept apart. */
  private static final int FOR_DETAIL = 10_000;

  private static final int FOR_HELPERS = 3_000;

  /** Until so many, each helper is still run once more, and a cheap one every time. */
  private static final int FOR_COVERAGE = 40_000;

  private static final int CHEAP = 40;
  private static final int FOR_ALL = 500_000;

  private final Map<Frame, Integer> costs = new HashMap<>();
  private final Set<Frame> covered = new HashSet<>();
  private int spent;
  private int spentInHelpers;
  boolean isInAHelper;

  void spend() {
    spentInHelpers += isInAHelper ? 1 : 0;
    if (++spent > FOR_ALL) {
      throw new CannotAnalyse("it has too many paths to follow");
    }
  }

  boolean coversDetail() {
    return isInAHelper ? spentInHelpers < FOR_HELPERS : spent - spentInHelpers < FOR_DETAIL;
  }

  boolean coversMore() {
    return spent < FOR_COVERAGE;
  }

  boolean hasRunShort() {
    return !coversMore() || spent - spentInHelpers >= FOR_DETAIL;
  }

  /** Whether code that does not hold the result is run on every path. */
  boolean coversEachRunOf(Frame helper) {
    return spentInHelpers < FOR_HELPERS
        || (coversMore() && costs.getOrDefault(helper, CHEAP) < CHEAP);
  }

  /** Whether it is run on this path, which may be its last. */
  boolean covers(Frame helper) {
    return coversEachRunOf(helper) || (coversMore() && !covered.contains(helper));
  }

  <T> T run(Frame frame, boolean isAHelper, Supplier<T> work) {
    boolean wasInAHelper = isInAHelper;
    int before = spent;
    if (!coversEachRunOf(frame)) {
      covered.add(frame);
    }
    isInAHelper = isAHelper;
    T outcome = work.get();
    isInAHelper = wasInAHelper;
    costs.merge(frame, spent - before, Math::max);
    return outcome;
  }
}
