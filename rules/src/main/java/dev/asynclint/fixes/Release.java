package dev.asynclint.fixes;

import dev.asynclint.analysis.value.Scope;
import dev.asynclint.catalogue.Effect;
import dev.asynclint.catalogue.Entry;
import dev.asynclint.model.Method;
import dev.asynclint.model.Type;
import org.jspecify.annotations.Nullable;

/**
 * A method with no arguments that releases its receiver.
 *
 * @param isQuiet whether it neither throws, waits nor ends work that is under way
 * @param isChecked whether its caller must declare an exception
 */
record Release(String method, boolean isQuiet, boolean isChecked) {
  /** The catalogue's, for a value of the declared type. */
  static @Nullable Release of(Type declared, Scope scope) {
    Entry entry = scope.catalogue().about(declared, Effect.RELEASES::equals);
    if (entry == null || entry.arity() != null) {
      return null;
    }
    String name = entry.methods().get(0).pattern();
    // What a client's close declares differs between its versions, and the scanner knows one.
    boolean isChecked =
        name.equals("close")
            || declared.ancestry().stream()
                .flatMap(type -> type.methodsNamed(name).stream())
                .anyMatch(
                    method -> method.parameterTypes().isEmpty() && !method.thrownTypes().isEmpty());
    return new Release(name, entry.quiet(), isChecked);
  }

  static Release by(Method ofItsOwner) {
    return new Release(ofItsOwner.name(), false, !ofItsOwner.thrownTypes().isEmpty());
  }
}
