package dev.asynclint.cli.report;

import dev.asynclint.Level;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** What is said beside any report. */
public final class Summary {
  private Summary() {}

  /** A line for each thing that could not be checked. */
  public static List<String> troubles(Results results, Path base) {
    return results.unchecked().stream()
        .map(
            each ->
                Printable.of(
                    "not checked: "
                        + Results.display(each.file(), base)
                        + (each.line() > 0 ? ":" + each.line() : "")
                        + ": "
                        + each.reason()))
        .toList();
  }

  /** The stale entries of the baseline, and what was checked. */
  public static List<String> remarks(Results results) {
    List<String> lines = new ArrayList<>();
    results
        .stale()
        .forEach(
            entry ->
                lines.add(
                    Printable.of(
                        "stale baseline entry: "
                            + entry.rule()
                            + " in "
                            + entry.member()
                            + " ("
                            + entry.file()
                            + "); updating the baseline drops it")));
    List<String> counts = new ArrayList<>();
    for (Level level : Level.values()) {
      long count = results.diagnostics().stream().filter(each -> each.level() == level).count();
      if (count > 0) {
        counts.add(counted(count, level.spelling()));
      }
    }
    lines.add(
        "Checked "
            + counted(results.functions(), "async function")
            + " in "
            + counted(results.files(), "file")
            + ": "
            + (counts.isEmpty() ? "no findings" : String.join(", ", counts))
            + (results.accepted() > 0 ? ", besides " + results.accepted() + " in the baseline" : "")
            + (results.unchecked().isEmpty() ? "." : ". The check is incomplete."));
    return lines;
  }

  private static String counted(long count, String noun) {
    return count + " " + noun + (count == 1 ? "" : "s");
  }
}
