package dev.asynclint.analysis.result;

import dev.asynclint.analysis.flow.Trace;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The state of a path on which the result is still open. A path ends when it is completed.
 *
 * @param gap the last place where the path missed a chance to complete it
 * @param handlerGaps the gaps of a handler, set going on this path, that sometimes completes it
 */
record Open(@Nullable Gap gap, List<Defect> handlerGaps, boolean doubtful, boolean onFailure) {
  static final Open START = new Open(null, List.of(), false, false);

  /** A place, and what happens there as a clause. */
  record Gap(String fact, Trace trace, boolean isCatch) {
    Gap after(Trace.Step step) {
      return new Gap(fact, trace.after(step), false);
    }
  }

  Open at(@Nullable Gap newGap) {
    return newGap == null ? this : new Open(newGap, handlerGaps, doubtful, onFailure);
  }

  Open weakened(boolean doubt, boolean failure) {
    return new Open(gap, handlerGaps, doubtful || doubt, onFailure || failure);
  }

  /** Null where there already was such a handler: the two may well cover each other's gaps. */
  @Nullable Open relyingOn(List<Defect> gaps) {
    return handlerGaps.isEmpty() || gaps.isEmpty()
        ? new Open(gap, gaps.isEmpty() ? handlerGaps : gaps, doubtful, onFailure)
        : null;
  }

  /** This state after a call, at the given step, that ended in the other one. */
  @Nullable Open then(Open callee, Trace.Step call) {
    return at(callee.gap == null ? null : callee.gap.after(call))
        .weakened(callee.doubtful, callee.onFailure)
        .relyingOn(callee.handlerGaps.stream().map(defect -> defect.after(call)).toList());
  }
}
