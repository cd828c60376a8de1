package dev.asynclint.analysis.flow;

import dev.asynclint.model.Span;
import dev.asynclint.model.Stmt;
import org.jspecify.annotations.Nullable;

/** A choice that a path makes. */
public sealed interface Fork {
  /** One side of an {@code if}. */
  record Branch(Stmt.If statement, boolean holds) implements Fork {}

  /** A case of a switch, or none of them. */
  record Case(Stmt.Switch statement, Stmt.@Nullable Case taken) implements Fork {}

  /** Leaving a loop because its condition or its elements ran out. */
  record LoopExit(Stmt loop, Span span, boolean ran) implements Fork {}

  /** Entering a catch clause. */
  record Caught(Stmt.Catch clause) implements Fork {}
}
