package dev.asynclint.scanner.files;

import dev.asynclint.config.Projects;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** The folders that hold no sources of the project. A name alone never makes one. */
final class SkippedFolders {
  private static final List<String> WRITE_TO_TARGET = List.of("pom.xml", "build.sbt");
  private static final List<String> WRITE_TO_BUILD =
      Stream.concat(Projects.GRADLE_FILES.stream(), Stream.of("build.xml")).toList();

  private SkippedFolders() {}

  static boolean include(Path folder) {
    String name = String.valueOf(folder.getFileName());
    return (name.startsWith(".") && !BuildFile.namesSourcesIn(folder))
        || isDependencies(name)
        || isBuildOutput(folder, name);
  }

  /** Java files there are templates or test data, and are not compiled. */
  static boolean isAmongResources(Path file) {
    String path = ("/" + file + "/").replace('\\', '/');
    return path.contains("/src/main/resources/") || path.contains("/src/test/resources/");
  }

  private static boolean isDependencies(String name) {
    return name.equals("node_modules") || name.equals("site-packages");
  }

  /** Where Maven, sbt, Gradle, Bazel and IntelliJ write, unless a module or a package is there. */
  private static boolean isBuildOutput(Path folder, String name) {
    Path parent = Objects.requireNonNull(folder.getParent());
    boolean isItsPlace =
        switch (name) {
          case "target" -> writesTo(parent, WRITE_TO_TARGET);
          case "build" -> writesTo(parent, WRITE_TO_BUILD);
          case "production", "test", "artifacts" ->
              parent.endsWith("out") && Files.isDirectory(parent.resolveSibling(".idea"));
          default ->
              name.startsWith("bazel-")
                  && Files.isSymbolicLink(folder)
                  && Projects.hasAny(parent, Projects.BAZEL_FILES);
        };
    return isItsPlace && !holdsAModule(folder, name) && !isAPackage(folder);
  }

  /** A module with no build file of its own may be built by any tool. */
  private static boolean writesTo(Path module, List<String> buildFiles) {
    return isAModule(module)
        && (!Projects.hasBuildFile(module) || Projects.hasAny(module, buildFiles));
  }

  private static boolean isAModule(Path folder) {
    return Projects.hasBuildFile(folder) || Files.isDirectory(folder.resolve("src/main"));
  }

  /** A folder that groups modules is named by the build file beside it. */
  private static boolean holdsAModule(Path folder, String name) {
    return !name.startsWith("bazel-") && (isAModule(folder) || BuildFile.namesSourcesIn(folder));
  }

  /**
   * Whether a file at any depth has the folder in its package's name, as where the sources start at
   * the module's own folder. The packages of generated sources start further down.
   */
  private static boolean isAPackage(Path folder) {
    return holdsPartOf(folder, folder);
  }

  private static boolean holdsPartOf(Path outer, Path folder) {
    String name = String.valueOf(folder.getFileName());
    File[] children =
        name.chars().allMatch(Character::isJavaIdentifierPart) ? folder.toFile().listFiles() : null;
    for (File child : children == null ? new File[0] : children) {
      Path path = child.toPath();
      if (child.getName().endsWith(".java")
          ? !Projects.sourceRoot(folder, Words.packageOf(path)).startsWith(outer)
          : !child.getName().contains(".")
              && Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)
              && holdsPartOf(outer, path)) {
        return true;
      }
    }
    return false;
  }
}
