package dev.asynclint.runtime;

import java.io.File;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the public API in the compiled classes, and writes Java 8 code that uses all of it. */
final class PublicSurface {
  private static final Pattern QUALIFIED_TYPE = Pattern.compile("([a-z]\\w*\\.)+[A-Z][\\w$]*");

  private PublicSurface() {}

  /** The public types in the folder of classes that holds this one. */
  static List<Class<?>> typesBeside(Class<?> known)
      throws IOException, URISyntaxException, ClassNotFoundException {
    Path root = Path.of(known.getProtectionDomain().getCodeSource().getLocation().toURI());
    List<Class<?>> types = new ArrayList<>();
    try (Stream<Path> files = Files.walk(root)) {
      for (Path file : files.filter(each -> each.toString().endsWith(".class")).toList()) {
        String name = root.relativize(file).toString().replaceFirst("\\.class$", "");
        types.add(
            Class.forName(name.replace(File.separatorChar, '.'), false, known.getClassLoader()));
      }
    }
    return types.stream().filter(PublicSurface::isVisible).toList();
  }

  static String sourceThatUses(List<Class<?>> types) {
    String statements =
        types.stream()
            .flatMap(type -> usesOf(type).stream())
            .distinct()
            .collect(Collectors.joining(";\n"));
    return """
        @SuppressWarnings({"unchecked", "deprecation"})
        abstract class User {
          abstract <T> T any();

          void use() throws Throwable {
            %s;
          }
        }
        """
        .formatted(statements);
  }

  private static List<String> usesOf(Class<?> type) {
    List<String> uses = new ArrayList<>(usesOfTypesIn(type.toGenericString()));
    for (Constructor<?> constructor : type.getConstructors()) {
      uses.add("new " + type.getCanonicalName() + arguments(constructor));
      uses.addAll(usesOfTypesIn(constructor.toGenericString()));
    }
    for (Method method : type.getMethods()) {
      // What the JDK's classes pass down is the JDK's to keep compatible.
      if (!method.isSynthetic() && !method.getDeclaringClass().getModule().isNamed()) {
        String target =
            Modifier.isStatic(method.getModifiers()) ? type.getCanonicalName() : valueOf(type);
        uses.add(target + "." + method.getName() + arguments(method));
        uses.addAll(usesOfTypesIn(method.toGenericString()));
      }
    }
    for (Field field : type.getFields()) {
      uses.add("String.valueOf(" + valueOf(type) + "." + field.getName() + ")");
      uses.addAll(usesOfTypesIn(field.toGenericString()));
    }
    return uses;
  }

  /** To look for a method, javac must load all the supertypes. */
  private static List<String> usesOfTypesIn(String signature) {
    return QUALIFIED_TYPE
        .matcher(signature)
        .results()
        .map(name -> "this.<" + name.group().replace('$', '.') + ">any().getClass()")
        .toList();
  }

  private static String arguments(Executable called) {
    return Arrays.stream(called.getParameterTypes())
        .map(PublicSurface::valueOf)
        .collect(Collectors.joining(", ", "(", ")"));
  }

  private static String valueOf(Class<?> type) {
    return "((" + type.getCanonicalName() + ") any())";
  }

  private static boolean isVisible(Class<?> type) {
    return Modifier.isPublic(type.getModifiers())
        && (type.getEnclosingClass() == null || isVisible(type.getEnclosingClass()));
  }
}
