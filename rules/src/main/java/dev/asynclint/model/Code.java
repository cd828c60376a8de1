package dev.asynclint.model;

import org.jspecify.annotations.Nullable;

/** Something that can be run: a method or a closure. */
public sealed interface Code permits Method, Closure {
  /** The type in which the code is written. */
  Type owner();

  /** Null for an abstract or native method, and where only the declaration is known. */
  @Nullable Body body();

  /** Focused on the method's name or the closure's arrow; null outside the sources. */
  @Nullable Span span();
}
