package dev.asynclint.scanner.types;

import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Outlines the JDK's classes by reflection. */
final class JdkOutlines {
  private JdkOutlines() {}

  static Outline of(Class<?> type) {
    return new Outline(
        Modifier.isAbstract(type.getModifiers()),
        Arrays.stream(type.getTypeParameters()).map(TypeVariable::getName).toList(),
        Stream.concat(
                Stream.ofNullable(type.getGenericSuperclass()),
                Arrays.stream(type.getGenericInterfaces()))
            .map(Type::getTypeName)
            .toList(),
        () -> members(type));
  }

  private static Outline.Members members(Class<?> type) {
    List<Outline.Signature> methods =
        Stream.<Executable>concat(
                Arrays.stream(type.getDeclaredConstructors()),
                Arrays.stream(type.getDeclaredMethods()))
            .filter(
                each ->
                    (each.getModifiers() & (Modifier.PUBLIC | Modifier.PROTECTED)) != 0
                        && !each.isSynthetic())
            .map(JdkOutlines::signature)
            .sorted(
                Comparator.comparing(Outline.Signature::name)
                    .thenComparing(each -> each.parameters().toString()))
            .toList();
    List<Field> fields =
        Arrays.stream(type.getFields())
            .filter(
                field ->
                    field.getDeclaringClass() == type && Modifier.isStatic(field.getModifiers()))
            .toList();
    return new Outline.Members(
        methods,
        fields.stream()
            .collect(
                Collectors.toMap(Field::getName, field -> field.getGenericType().getTypeName())),
        Map.of(),
        fields.stream().filter(Field::isEnumConstant).map(Field::getName).sorted().toList());
  }

  private static Outline.Signature signature(Executable executable) {
    int modifiers = executable.getModifiers();
    List<String> parameters = new ArrayList<>(names(executable.getGenericParameterTypes()));
    if (executable.isVarArgs()) {
      parameters.add(parameters.remove(parameters.size() - 1).replaceFirst("\\[]$", "..."));
    }
    return new Outline.Signature(
        Modifier.isStatic(modifiers)
            ? "static"
            : Modifier.isAbstract(modifiers) ? "abstract" : "concrete",
        executable instanceof Method ? executable.getName() : "<init>",
        parameters,
        executable instanceof Method method ? method.getGenericReturnType().getTypeName() : "void",
        names(executable.getGenericExceptionTypes()));
  }

  private static List<String> names(Type[] types) {
    return Arrays.stream(types).map(Type::getTypeName).toList();
  }
}
