package dev.asynclint.analysis.exec;

import dev.asynclint.analysis.trace.Trace;
import dev.asynclint.model.Span;
import org.jspecify.annotations.Nullable;

/**
 * The last place at which a path has missed a chance to complete the result.
 *
 * @param fact what happens there, as a clause
 * @param statement the statement or clause that it stands for, if any
 * @param isInHandler whether it lies in code that runs later
 */
record Gap(
    Defect.Kind kind,
    String fact,
    Trace trace,
    boolean onFailure,
    @Nullable Span statement,
    boolean isInHandler) {}
