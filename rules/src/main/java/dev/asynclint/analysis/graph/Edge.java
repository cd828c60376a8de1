package dev.asynclint.analysis.graph;

import dev.asynclint.analysis.value.Frame;

/**
 * A way in which one frame sets another going.
 *
 * @param guessed whether the target is one of several implementations, or may not run
 */
public record Edge(Site site, Frame target, Lane lane, boolean guessed) {}
