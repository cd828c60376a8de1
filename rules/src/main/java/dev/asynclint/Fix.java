package dev.asynclint;

import dev.asynclint.model.SourceFile;
import dev.asynclint.model.Span;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A way to mend a finding.
 *
 * @param territory the class that it changes; two fixes of one class are not applied together
 * @param imports edits of their own, since other fixes of the file may need the same
 */
public record Fix(
    String title, Grade grade, Span territory, List<Edit> changes, List<Edit> imports) {
  /** Who may apply a fix. */
  public enum Grade {
    /** It can change neither what the job emits, nor whether it fails. */
    SAFE,
    /** It makes a decision for the user, and neither loses nor degrades a record. */
    UNSAFE,
    /** It gives up records, or a job that went on, so only a person may choose it. */
    MANUAL;

    public static Grade safeIf(boolean changesNoOutcome) {
      return changesNoOutcome ? SAFE : UNSAFE;
    }

    /** The name in reports. */
    public String spelling() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** New text for a stretch of the file, in UTF-16 units; the end is exclusive. */
  public record Edit(int start, int end, String text) {}

  public boolean safe() {
    return grade == Grade.SAFE;
  }

  public SourceFile file() {
    return territory.file();
  }

  /** All its edits, in order, and no two at one place. */
  public List<Edit> edits() {
    return merged(Stream.concat(imports.stream(), changes.stream()).toList());
  }

  /** The line that tells of it in a report. */
  public String description() {
    return (safe() ? "" : grade.spelling() + " ") + "fix: " + title;
  }

  public static List<Edit> merged(List<Edit> edits) {
    List<Edit> merged = new ArrayList<>();
    for (Edit edit :
        edits.stream()
            .sorted(Comparator.comparing(Edit::start).thenComparing(Edit::end))
            .toList()) {
      Edit last = merged.isEmpty() ? null : merged.get(merged.size() - 1);
      if (last != null && last.end() == edit.start()) {
        merged.set(
            merged.size() - 1, new Edit(last.start(), edit.end(), last.text() + edit.text()));
      } else {
        merged.add(edit);
      }
    }
    return merged;
  }

  /** Whether any of the edits starts within another. */
  public static boolean overlap(List<Edit> edits) {
    List<Edit> sorted = merged(edits);
    return IntStream.range(1, sorted.size())
        .anyMatch(i -> sorted.get(i).start() < sorted.get(i - 1).end());
  }
}
