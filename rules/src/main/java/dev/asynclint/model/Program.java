package dev.asynclint.model;

import java.util.List;
import java.util.Set;

/** The sources under check, and whatever they refer to. */
public interface Program {
  /** The source types, anonymous and local ones too, that inherit from the named type. */
  List<Type> subtypesOf(String typeName);

  /** The lambdas and method references in the sources whose type is or extends the named type. */
  List<Closure> closuresOf(String typeName);

  /** The source methods that call a static method of the named type. */
  List<Method> callersOf(String typeName);

  /** Whether findings in the file are wanted. Other files are read only as helpers. */
  default boolean checks(SourceFile file) {
    return true;
  }

  /** The packages that have sources. */
  Set<String> sourcePackages();
}
