package dev.asynclint.scanner.types;

import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What {@code import module} brings in. */
public final class Modules {
  private Modules() {}

  /** The packages of one of the JDK's modules, and of those that it passes on; else null. */
  public static @Nullable List<String> packagesOf(String module) {
    ModuleDescriptor descriptor =
        ModuleFinder.ofSystem().find(module).map(found -> found.descriptor()).orElse(null);
    if (descriptor == null) {
      return null;
    }
    List<String> packages = new ArrayList<>();
    descriptor.exports().stream()
        .filter(exported -> !exported.isQualified())
        .forEach(exported -> packages.add(exported.source()));
    // Since Java 25, java.se passes on java.base too.
    descriptor.requires().stream()
        .filter(
            required ->
                required.modifiers().contains(ModuleDescriptor.Requires.Modifier.TRANSITIVE)
                    || module.equals("java.se"))
        .forEach(required -> packages.addAll(Objects.requireNonNull(packagesOf(required.name()))));
    return packages.stream().distinct().sorted().toList();
  }

  /** The packages of the libraries that are outlined, any of which another module may export. */
  public static Stream<String> libraryPackages() {
    return Outline.bundledNames().stream()
        .map(name -> name.substring(0, name.lastIndexOf('.')))
        .distinct();
  }
}
