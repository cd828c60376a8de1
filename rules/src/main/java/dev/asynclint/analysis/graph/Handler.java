package dev.asynclint.analysis.graph;

import dev.asynclint.analysis.value.Frame;
import dev.asynclint.catalogue.Effect;
import dev.asynclint.model.Expr;
import org.jspecify.annotations.Nullable;

/**
 * Project code that a library runs.
 *
 * @param source the receiver or argument that holds it
 * @param part what the catalogue says of its place in a callback type
 */
public record Handler(
    Frame frame, Expr source, Trigger trigger, ThreadContext thread, @Nullable Effect part) {
  /** When it runs. An outcome is a success or a failure. */
  public enum Trigger {
    SUCCESS,
    FAILURE,
    CANCELLATION,
    OUTCOME,
    /** A further method of a known callback type, such as a progress report. */
    OTHER
  }

  public boolean isFor(boolean failure) {
    return trigger == Trigger.OUTCOME
        || (trigger != Trigger.CANCELLATION && failure == (trigger == Trigger.FAILURE));
  }

  public boolean runsInItsCaller() {
    return thread == ThreadContext.Plain.CALLER;
  }
}
