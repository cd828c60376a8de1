package dev.asynclint.errorprone.classfile;

import dev.asynclint.model.Field;
import dev.asynclint.model.Method;
import dev.asynclint.model.Signature;
import dev.asynclint.model.Type;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/** Resolves what a class file refers to. */
public interface ClassPath {
  /** The type with this binary name; one with no members if it is missing. */
  Type named(String name);

  /** The field that the owner declares or inherits. */
  Field field(Type owner, String name, Type type);

  /** What was accepted when the source file of this name was compiled. */
  AcceptedFindings acceptedIn(String packageName, String sourceName);

  default Type described(org.objectweb.asm.Type type) {
    return named(type.getClassName());
  }

  default Type internal(String internalName) {
    return described(org.objectweb.asm.Type.getObjectType(internalName));
  }

  default List<Type> parameterTypes(String descriptor) {
    return Arrays.stream(org.objectweb.asm.Type.getArgumentTypes(descriptor))
        .map(this::described)
        .toList();
  }

  default Type returnType(String descriptor) {
    return described(org.objectweb.asm.Type.getReturnType(descriptor));
  }

  /** The method that the owner declares or inherits; a bare signature if it is missing. */
  default Method method(Type owner, String name, String descriptor) {
    List<Type> parameters = parameterTypes(descriptor);
    for (Type ancestor : name.equals(Method.CONSTRUCTOR) ? List.of(owner) : owner.ancestry()) {
      for (Method method : ancestor.methodsNamed(name)) {
        if (method.parameterTypes().equals(parameters)) {
          return method;
        }
      }
    }
    return new Method(owner, name, Set.of(), new Signature(parameters, returnType(descriptor)));
  }
}
