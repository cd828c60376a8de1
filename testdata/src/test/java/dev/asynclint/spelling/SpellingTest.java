package dev.asynclint.spelling;

import static com.google.common.truth.Truth.assertWithMessage;
import static org.junit.jupiter.api.Assertions.assertAll;

import dev.asynclint.plugin.Javac;
import dev.asynclint.plugin.Marks;
import dev.asynclint.plugin.Scans;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The fixtures, spelled in other ways, get the same findings. {@code -Dseeds=N} tries the first N
 * seeds, and {@code -Dseed=3,7} just those. {@code -Dwithout=PAD,RENAME_METHODS} leaves rewrites
 * out, to tell which one makes a difference; these two draw the same whether or not the other runs.
 */
class SpellingTest {
  private static final List<String> WITHOUT = List.of(System.getProperty("without", "").split(","));

  static LongStream seeds() {
    String chosen = System.getProperty("seed");
    return chosen == null
        ? LongStream.rangeClosed(1, Integer.getInteger("seeds", 1))
        : Arrays.stream(chosen.split(",")).mapToLong(Long::parseLong);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void inBothFrontEnds(
      long seed, @TempDir(cleanup = org.junit.jupiter.api.io.CleanupMode.ON_SUCCESS) Path folder)
      throws IOException {
    Path root = folder.toRealPath();
    List<String> expected = new ArrayList<>();
    for (Path fixture : Marks.filesUnder(Marks.FIXTURES)) {
      expected.addAll(Marks.in(Javac.source(fixture)));
      Files.copy(fixture, root.resolve(fixture.getFileName()));
    }
    List<Path> files = Marks.filesUnder(root);
    Random random = new Random(seed);
    for (Rewrite rewrite : Rewrite.values()) {
      if (!WITHOUT.contains(rewrite.name())) {
        respell(files, rewrite, random);
      }
    }
    renameMethodsAndPad(files, random);

    List<String> plugin =
        new Javac()
            .check(files.stream().map(Javac::source).toList()).stream()
                .map(Javac.Report::mark)
                .toList();
    List<String> scanner =
        Scans.of(root).diagnostics().stream()
            .map(
                each ->
                    "%s:%d %s: %s"
                        .formatted(
                            each.location().file().getFileName(),
                            each.location().line(),
                            each.level().spelling(),
                            each.rule()))
            .toList();
    assertAll(
        () ->
            assertWithMessage("the plugin, seed %s, in %s", seed, root)
                .that(differences(expected, plugin))
                .isEmpty(),
        () ->
            assertWithMessage("the scanner, seed %s, in %s", seed, root)
                .that(differences(expected, scanner))
                .isEmpty());
  }

  private static void respell(List<Path> files, Rewrite rewrite, Random random) throws IOException {
    int changed = 0;
    for (Attributed file : Attributed.all(files)) {
      String text = file.rewritten(rewrite, random);
      changed += text.equals(file.text()) ? 0 : 1;
      Files.writeString(file.path(), text);
    }
    assertWithMessage("files changed by %s", rewrite).that(changed).isGreaterThan(10);
  }

  /** Last, to reach the extracted helpers, and together, since attribution is the slow part. */
  private static void renameMethodsAndPad(List<Path> paths, Random random) throws IOException {
    List<Attributed> files = Attributed.all(paths);
    MethodNames names = new MethodNames(files, random);
    int renamed = 0;
    int padded = 0;
    for (Attributed file : files) {
      List<Attributed.Edit> renames = names.in(file);
      List<Attributed.Edit> padding = Padding.in(file, random);
      renamed += renames.isEmpty() ? 0 : 1;
      padded += padding.isEmpty() ? 0 : 1;
      List<Attributed.Edit> edits = new ArrayList<>();
      edits.addAll(WITHOUT.contains("RENAME_METHODS") ? List.of() : renames);
      edits.addAll(WITHOUT.contains("PAD") ? List.of() : padding);
      Files.writeString(file.path(), file.with(edits));
    }
    assertWithMessage("files with renamed methods").that(renamed).isGreaterThan(10);
    assertWithMessage("files with padding").that(padded).isGreaterThan(10);
  }

  /** Rewrites move lines, so findings are counted by file and verdict, and lines only shown. */
  private static List<String> differences(List<String> expected, List<String> actual) {
    Map<String, List<String>> marked = linesByFinding(expected);
    Map<String, List<String>> found = linesByFinding(actual);
    Set<String> findings = new TreeSet<>(marked.keySet());
    findings.addAll(found.keySet());
    List<String> differences = new ArrayList<>();
    for (String finding : findings) {
      List<String> before = marked.getOrDefault(finding, List.of());
      List<String> after = found.getOrDefault(finding, List.of());
      if (before.size() != after.size()) {
        differences.add("%n%s, marked at %s, found at %s".formatted(finding, before, after));
      }
    }
    return differences;
  }

  private static Map<String, List<String>> linesByFinding(List<String> marks) {
    return marks.stream()
        .collect(
            Collectors.groupingBy(
                mark -> mark.replaceFirst(":\\d+", ""),
                Collectors.mapping(mark -> mark.split("[: ]", -1)[1], Collectors.toList())));
  }
}
