package dev.asynclint.plugin;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.asynclint.Fix;
import dev.asynclint.config.Configurations;
import dev.asynclint.scanner.Diagnostic;
import dev.asynclint.scanner.Replacement;
import dev.asynclint.scanner.Scan;
import dev.asynclint.scanner.files.Encodings;
import dev.asynclint.scanner.files.SourceTree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The scanner must give every fixture the findings that the plugin gives it. Their words, call
 * chains and fixes are kept under {@code src/test/resources/findings}, where a change shows in
 * review.
 */
class ScannerFixturesTest {
  private static final Path FINDINGS = Path.of("src/test/resources/findings");

  /** Mutation testing runs each case many times, and need not parse it again. */
  private static final Map<Path, SourceTree> TREES = new HashMap<>();

  static List<Path> fixtures() throws IOException {
    return Marks.filesUnder(Marks.FIXTURES).stream().map(Marks.FIXTURES::relativize).toList();
  }

  @ParameterizedTest
  @MethodSource("fixtures")
  void markedLinesAreReportedAndAllOthersAreSilent(Path fixture) throws IOException {
    Path file = Marks.FIXTURES.resolve(fixture).toRealPath();
    if (!TREES.containsKey(file)) {
      TREES.put(
          file,
          new SourceTree(
              Marks.FIXTURES.resolve("support").toRealPath(),
              List.of(file),
              new Encodings(Marks.FIXTURES, Configurations.NONE, UTF_8),
              (read, total) -> {}));
    }
    Scan scan = Scans.scan(TREES.get(file), file);

    assertThat(scan.unchecked()).isEmpty();
    Marks.assertHold(
        Marks.in(Javac.source(file)),
        scan.diagnostics().stream().map(ScannerFixturesTest::report).toList());
    Path recorded = FINDINGS.resolve(file.getFileName().toString().replace(".java", ".txt"));
    if (scan.diagnostics().isEmpty()) {
      assertWithMessage("%s is stale", recorded).that(Files.exists(recorded)).isFalse();
    } else {
      Generated.assertCurrent(
          recorded,
          scan.diagnostics().stream()
              .map(ScannerFixturesTest::inFull)
              .collect(Collectors.joining("\n")));
    }
  }

  private static Javac.Report report(Diagnostic each) {
    return new Javac.Report(
        each.location().file().getFileName().toString(),
        each.location().line(),
        each.level().spelling(),
        each.rule(),
        each.message());
  }

  /** Lines are counted from the finding's own, so that a new case changes no other. */
  private static String inFull(Diagnostic each) {
    int line = each.location().line();
    StringBuilder text =
        new StringBuilder(
            "%s %s in %s: %s\n"
                .formatted(each.level().spelling(), each.rule(), each.member(), each.message()));
    each.finding().with(List::of).explanation().forEach(part -> text.append("  " + part + "\n"));
    for (Fix fix : each.finding().fixes()) {
      text.append("  " + fix.description() + "\n");
      for (Replacement edit : Replacement.of(fix)) {
        String place =
            edit.text().strip().startsWith("import ")
                ? ""
                : "%+d:%d-%+d:%d "
                    .formatted(
                        edit.line() - line, edit.column(), edit.endLine() - line, edit.endColumn());
        text.append("    " + place + "`" + edit.text().replace("\n", "\\n") + "`\n");
      }
    }
    return text.toString().replaceAll("\\.java:\\d+", "");
  }
}
