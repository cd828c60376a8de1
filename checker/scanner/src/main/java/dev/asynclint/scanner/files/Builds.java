package dev.asynclint.scanner.files;

import dev.asynclint.config.Projects;
import dev.asynclint.model.FlinkVersion;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads settings from the Maven or Gradle build around a file, without running either. */
public final class Builds {
  private static final Pattern VARIABLE =
      Pattern.compile("\\$\\{?(?:(?:rootProject\\.|project\\.)?ext\\.)?([\\w.-]+)}?");
  private static final int MAX_INDIRECTIONS = 4;

  private final Map<Path, List<BuildFile>> byFolder = new ConcurrentHashMap<>();

  /** Each build file is read once for as long as the object is kept. */
  public Builds() {}

  /** Null unless the nearest build file that names a version names exactly one. */
  public @Nullable FlinkVersion flinkVersion(Path source) {
    List<BuildFile> builds =
        around(Objects.requireNonNull(source.getParent()), Listing.rootOf(source));
    for (BuildFile build : builds) {
      Set<Optional<FlinkVersion>> versions =
          build.flinkVersions().stream()
              .flatMap(version -> resolved(version, builds, 0))
              .map(version -> Optional.ofNullable(FlinkVersion.parse(version)))
              .collect(Collectors.toSet());
      if (!versions.isEmpty()) {
        return versions.size() == 1 ? versions.iterator().next().orElse(null) : null;
      }
    }
    return null;
  }

  /**
   * The modules of the folder's build, at any depth, that lie outside it. Some may not exist.
   *
   * @param isWanted a module that it refuses is left out with its own modules
   */
  public static List<Path> modulesOutside(Path folder, Predicate<Path> isWanted) {
    List<Path> modules = new ArrayList<>(List.of(folder));
    Set<Path> seen = new HashSet<>();
    for (int i = 0; i < modules.size(); i++) {
      Path outer = modules.get(i);
      try {
        for (String path :
            seen.add(outer.toRealPath()) ? BuildFile.modulesOf(outer) : List.<String>of()) {
          Stream.of(outer.resolve(path).normalize()).filter(isWanted).forEach(modules::add);
        }
      } catch (IOException | InvalidPathException e) {
        // A module that is not there has no modules of its own.
      }
    }
    return modules.stream().filter(module -> !module.startsWith(folder)).distinct().toList();
  }

  /** The encoding that the nearest build file gives the compiler; null if none names one. */
  @Nullable Charset encoding(Path folder, Path root) {
    List<BuildFile> builds = around(folder, root);
    return Stream.concat(
            builds.stream().flatMap(build -> build.encodings().stream()),
            Stream.of("${encoding}", "${project.build.sourceEncoding}"))
        .flatMap(name -> resolved(name, builds, 0))
        .filter(name -> name.matches("\\p{Alnum}[\\w.:+-]*") && Charset.isSupported(name))
        .findFirst()
        .map(Charset::forName)
        .orElse(null);
  }

  /** The nearest first. A parent POM may lie beside the modules, and not above them. */
  private List<BuildFile> around(Path folder, Path root) {
    Set<Path> seen = new HashSet<>();
    return Projects.upwards(folder, root).flatMap(each -> withParents(each, seen)).toList();
  }

  private Stream<BuildFile> withParents(Path folder, Set<Path> seen) {
    List<BuildFile> own =
        seen.add(folder) ? byFolder.computeIfAbsent(folder, BuildFile::in) : List.of();
    return Stream.concat(
        own.stream(),
        own.stream()
            .flatMap(build -> Stream.ofNullable(build.parent()))
            .flatMap(parent -> withParents(parent, seen)));
  }

  /** A variable has several values where profiles set it. */
  private static Stream<String> resolved(String version, List<BuildFile> builds, int depth) {
    Matcher variable = VARIABLE.matcher(version);
    if (!variable.matches() || depth == MAX_INDIRECTIONS) {
      return Stream.of(version);
    }
    return builds.stream()
        .flatMap(build -> Stream.ofNullable(build.variables().get(variable.group(1))))
        .findFirst()
        .map(values -> values.stream().flatMap(value -> resolved(value, builds, depth + 1)))
        .orElseGet(() -> Stream.of(version));
  }
}
