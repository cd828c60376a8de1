package dev.asynclint.scanner.source;

import dev.asynclint.model.Expr;
import dev.asynclint.scanner.types.Ref;

/** An expression with its declared type. */
record Typed(Expr expr, Ref type) {}
