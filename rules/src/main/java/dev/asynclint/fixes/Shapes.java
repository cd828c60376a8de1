package dev.asynclint.fixes;

import dev.asynclint.analysis.value.Scope;
import dev.asynclint.model.Names;
import dev.asynclint.model.Type;
import java.util.Arrays;
import java.util.List;

/**
 * What a record's type tells of its columns. A type that is not known to fix them is taken to leave
 * them open, as a row, a map, an array or a JSON tree does.
 */
final class Shapes {

  /** The ancestors that give a class no content of their own. */
  private static final List<String> MARKERS =
      List.of(
          Names.OBJECT,
          Names.SERIALIZABLE,
          "java.lang.Record",
          "java.lang.Comparable",
          "java.lang.Cloneable");

  private Shapes() {}

  /**
   * Whether all objects of a declared type have the same columns.
   *
   * @param written the type as in the source, with its arguments and without spaces
   */
  static boolean isFixedBy(Type erased, String written, Scope scope) {
    List<String> names =
        Arrays.stream(written.split("[<,>]+")).map(name -> name.replaceAll(".*\\.", "")).toList();
    List<String> arguments = names.subList(1, names.size());
    boolean isVariable = !names.get(0).equals(erased.simpleName());
    if (isVariable || !arguments.stream().allMatch(name -> name.matches(Names.SCALARS))) {
      return false;
    }
    return Names.isValue(erased)
        || (erased.isA(Names.TUPLE) && !arguments.isEmpty())
        || isPlainClass(erased, scope);
  }

  /** The output of a class with subclasses may be one of those. */
  private static boolean isPlainClass(Type type, Scope scope) {
    return scope.follows(type)
        && !scope.isStranger(type)
        && !type.isAbstract()
        && type.ancestry().stream()
            .allMatch(
                ancestor ->
                    (scope.follows(ancestor) && !scope.isStranger(ancestor))
                        || MARKERS.contains(ancestor.name()))
        && scope.program().subtypesOf(type.name()).stream().allMatch(heir -> heir == type);
  }
}
