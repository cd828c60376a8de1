package dev.asynclint.cli.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import dev.asynclint.Printable;
import dev.asynclint.scanner.Fixer;
import dev.asynclint.scanner.files.Rewrites;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The fixes as a patch for {@code git apply}. */
public final class DiffReport {
  private static final int CONTEXT_LINES = 3;
  private static final int LINES_WITH_NAMES = 2;

  private DiffReport() {}

  /**
   * Each file's lines are in its own encoding. A line with a control character is made harmless, at
   * the price that the patch does not apply.
   */
  public static byte[] of(Results results, Path base) throws IOException {
    ByteArrayOutputStream patch = new ByteArrayOutputStream();
    for (Fixer.Change change : results.changes()) {
      String name = Printable.of(Results.display(change.file(), base)).replaceFirst("^/", "");
      String mark = Rewrites.markOf(change.file());
      List<String> before = lines(mark + change.before());
      List<String> diff =
          UnifiedDiffUtils.generateUnifiedDiff(
              "a/" + name,
              "b/" + name,
              before,
              DiffUtils.diff(before, lines(mark + change.after())),
              CONTEXT_LINES);
      for (int i = 0; i < diff.size(); i++) {
        Charset encoding = i < LINES_WITH_NAMES ? UTF_8 : change.source().encoding();
        patch.writeBytes(Printable.keepingLayout(diff.get(i) + '\n').getBytes(encoding));
      }
    }
    return patch.toByteArray();
  }

  /** A carriage return stays part of its line. */
  private static List<String> lines(String text) {
    List<String> lines = new ArrayList<>(List.of(text.split("\n", -1)));
    String unended = lines.remove(lines.size() - 1);
    if (!unended.isEmpty()) {
      lines.add(unended + "\n\\ No newline at end of file");
    }
    return lines;
  }
}
