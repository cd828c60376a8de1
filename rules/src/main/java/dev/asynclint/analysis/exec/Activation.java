package dev.asynclint.analysis.exec;

import dev.asynclint.analysis.value.Frame;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What stays the same while one body runs.
 *
 * @param caller null for an entry point and for a task
 * @param roots what its callers still need
 * @param holds whether it was given something that is yet to be completed
 * @param isCaught whether a {@code catch} of a caller stands around it
 * @param isConditional whether some run of the handler or the entry point may not come here
 * @param handling the run of a handler of which it is a part; null for the entry point's own code
 */
record Activation(
    CallingContext context,
    @Nullable Activation caller,
    Garbage.Roots roots,
    boolean holds,
    boolean isCaught,
    boolean isConditional,
    @Nullable Handling handling) {

  /**
   * Why a library runs the project's code later.
   *
   * @param isForAFailure whether the work that it waited for has failed
   * @param followsCompletion whether it was registered when the result was already complete
   */
  record Handling(
      boolean isForAFailure,
      boolean seesBothOutcomes,
      boolean isTimer,
      boolean followsCompletion) {}

  Frame frame() {
    return context.frame();
  }

  Stream<Activation> chain() {
    return Stream.iterate(this, Objects::nonNull, Activation::caller);
  }
}
