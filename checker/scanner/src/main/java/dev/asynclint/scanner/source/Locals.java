package dev.asynclint.scanner.source;

import dev.asynclint.model.Variable;
import dev.asynclint.scanner.types.KnownType;
import dev.asynclint.scanner.types.Ref;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The names in sight, innermost first. A link is a variable, or the start of a class, whose fields
 * hide the variables beyond it.
 */
record Locals(@Nullable Variable variable, Ref type, @Nullable Locals outer) {
  static Locals inside(SourceType type, @Nullable Locals outer) {
    return new Locals(null, Ref.to(type), outer);
  }

  Locals with(Variable declared, Ref declaredType) {
    return new Locals(declared, declaredType, this);
  }

  Stream<Locals> chain() {
    return Stream.iterate(this, Objects::nonNull, Locals::outer);
  }

  /** The enclosing classes, innermost first. */
  Stream<KnownType> classes() {
    return chain().filter(link -> link.variable == null).map(link -> link.type.type());
  }
}
