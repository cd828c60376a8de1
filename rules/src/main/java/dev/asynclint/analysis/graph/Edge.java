package dev.asynclint.analysis.graph;

import dev.asynclint.analysis.value.Frame;

/** A way in which one frame sets another going. A guessed one is one of several, or may not run. */
public record Edge(Site site, Frame target, ThreadContext thread, boolean guessed) {}
