package dev.asynclint.cli;

import dev.asynclint.cli.baseline.Baseline;
import dev.asynclint.cli.report.Results;
import dev.asynclint.config.Configuration;
import dev.asynclint.config.InvalidSettings;
import dev.asynclint.scanner.Scan;
import dev.asynclint.scanner.Scanner;
import dev.asynclint.scanner.files.Projects;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A scan of some paths, with each project's configuration and baseline.
 *
 * @param config null for the project's own, if it has one
 * @param baseline the same
 */
public record Check(
    List<Path> paths, @Nullable Path config, @Nullable Path baseline, boolean updateBaseline) {
  /**
   * A path that does not exist, or a mistake in a file of settings, is an {@link InvalidSettings}.
   */
  public Results run(BiConsumer<Integer, Integer> progress) throws IOException {
    Map<Path, List<Path>> byProject = new TreeMap<>();
    for (Path path : paths) {
      if (!Files.exists(path)) {
        throw new InvalidSettings(path + " does not exist");
      }
      Path real = path.toRealPath();
      byProject.computeIfAbsent(Projects.rootOf(real), unused -> new ArrayList<>()).add(real);
    }
    mergeNested(byProject);
    Results results = Results.NONE;
    for (Map.Entry<Path, List<Path>> project : byProject.entrySet()) {
      Path root = project.getKey();
      Path own = root.resolve(Configuration.FILE_NAME);
      Configuration configuration =
          config != null
              ? Configuration.read(config)
              : Files.exists(own) ? Configuration.read(own) : Configuration.DEFAULT;
      results =
          results.plus(
              against(
                  Scanner.scan(root, project.getValue(), configuration, progress),
                  project.getValue()));
    }
    return results;
  }

  /** The message of an exception that is the user's to mend. */
  public static String describe(Exception problem) {
    return problem instanceof FileSystemException failed && failed.getReason() == null
        ? failed.getFile()
            + (problem instanceof NoSuchFileException ? " does not exist" : " cannot be accessed")
        : String.valueOf(problem.getMessage());
  }

  /** Else a file under two of the paths would be reported twice. */
  private static void mergeNested(Map<Path, List<Path>> byProject) {
    for (Path root : List.copyOf(byProject.keySet())) {
      Path outer = byProject.keySet().stream().filter(root::startsWith).findFirst().orElseThrow();
      if (!outer.equals(root)) {
        Objects.requireNonNull(byProject.get(outer))
            .addAll(Objects.requireNonNull(byProject.remove(root)));
      }
    }
  }

  private Results against(Scan scan, List<Path> asked) throws IOException {
    Path file = baseline != null ? baseline : scan.root().resolve(Baseline.FILE_NAME);
    Baseline known =
        Files.exists(file) || (baseline != null && !updateBaseline)
            ? Baseline.read(file)
            : Baseline.empty(file);
    if (updateBaseline) {
      known = known.updatedBy(scan, asked);
      known.write();
    }
    return known.applyTo(scan, asked);
  }
}
