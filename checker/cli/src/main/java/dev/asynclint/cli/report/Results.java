package dev.asynclint.cli.report;

import dev.asynclint.cli.baseline.Baseline;
import dev.asynclint.scanner.Diagnostic;
import dev.asynclint.scanner.Scan;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a check has to report.
 *
 * @param accepted how many findings the baseline took out
 * @param stale the baseline's entries whose faults are gone
 */
public record Results(
    List<Diagnostic> diagnostics,
    List<Scan.Unchecked> unchecked,
    int accepted,
    List<Baseline.Entry> stale,
    int files,
    int functions) {
  public static final Results NONE = new Results(List.of(), List.of(), 0, List.of(), 0, 0);

  public Results plus(Results other) {
    return new Results(
        both(diagnostics, other.diagnostics),
        both(unchecked, other.unchecked),
        accepted + other.accepted,
        both(stale, other.stale),
        files + other.files,
        functions + other.functions);
  }

  /** The path from the base folder if the file is under it, with forward slashes. */
  static String display(Path file, Path base) {
    String path =
        (file.startsWith(base) ? base.relativize(file) : file)
            .toString()
            .replace(File.separatorChar, '/');
    return path.isEmpty() ? "." : path;
  }

  private static <T> List<T> both(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
