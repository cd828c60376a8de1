package dev.asynclint.analysis.graph;

import dev.asynclint.analysis.value.Frame;
import dev.asynclint.model.Expr;

/**
 * Project code that a library runs.
 *
 * @param source the receiver or argument that holds it
 */
public record Handler(Frame frame, Expr source, Trigger trigger, Lane lane) {
  /** When it runs. */
  public enum Trigger {
    SUCCESS,
    FAILURE,
    CANCELLATION,
    /** Success or failure. */
    OUTCOME,
    /** A further method of a known callback type, such as a progress report. */
    OTHER
  }
}
