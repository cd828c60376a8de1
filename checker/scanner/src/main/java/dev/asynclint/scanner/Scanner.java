package dev.asynclint.scanner;

import dev.asynclint.Finding;
import dev.asynclint.Linter;
import dev.asynclint.Rule;
import dev.asynclint.catalogue.Catalogue;
import dev.asynclint.config.Configuration;
import dev.asynclint.model.Span;
import dev.asynclint.scanner.files.JavaFile;
import dev.asynclint.scanner.files.SourceTree;
import dev.asynclint.scanner.source.SourceProgram;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Checks the Java files under some paths. */
public final class Scanner {
  private Scanner() {}

  /**
   * Scans the paths, reading helpers from all of the project under the root. All are real paths.
   *
   * @param progress told how many files have been read, and of how many
   */
  public static Scan scan(
      Path root,
      List<Path> paths,
      Configuration configuration,
      BiConsumer<Integer, Integer> progress)
      throws IOException {
    SourceTree tree = new SourceTree(root, paths, progress);
    Predicate<Path> asked =
        path -> paths.stream().anyMatch(path::startsWith) && !configuration.excludes(path);
    Set<JavaFile> checked =
        tree.files().stream()
            .filter(file -> asked.test(file.path()))
            .collect(Collectors.toCollection(LinkedHashSet::new));
    Catalogue catalogue = configuration.catalogue();
    SourceProgram program = new SourceProgram(tree, catalogue, checked::contains);
    Linter linter = new Linter(() -> program, () -> catalogue);

    List<Diagnostic> diagnostics = new ArrayList<>();
    Set<Scan.Unchecked> unchecked = new LinkedHashSet<>();
    int functions = 0;
    List<Rule> rules =
        Rule.all().stream().filter(each -> !configuration.isOff(each.name())).toList();
    for (Rule rule : rules) {
      progress.accept(tree.files().size(), tree.files().size());
      Linter.Report report = linter.run(rule);
      functions = report.functions();
      for (Finding finding : report.findings()) {
        // The finding of a checked function can stand in a base class beyond the paths.
        if (!configuration.excludes(fileOf(finding.span()).path())
            && !Diagnostics.isSuppressed(rule.name(), finding.span())) {
          diagnostics.add(
              Diagnostics.of(
                  rule.name(), configuration.levelOf(rule.name(), finding.level()), finding));
        }
      }
      report.incomplete().stream()
          .filter(each -> !Diagnostics.isSuppressed("AsyncLintIncomplete", each.span()))
          .forEach(
              each ->
                  unchecked.add(
                      new Scan.Unchecked(
                          fileOf(each.span()).path(),
                          each.span().line(),
                          Linter.reason(each.cause()))));
    }
    checked.stream().filter(tree::looksBroken).forEach(JavaFile::unit);
    for (JavaFile file : tree.files()) {
      JavaFile.Unreadable why = file.unreadable();
      if (why != null
          && (checked.contains(file)
              || (program.needed(file) && !configuration.excludes(file.path())))) {
        unchecked.add(new Scan.Unchecked(file.path(), why.line(), why.reason()));
      }
    }
    tree.unlistable().stream()
        .filter(asked)
        .forEach(folder -> unchecked.add(new Scan.Unchecked(folder, 0, "it cannot be listed")));
    paths.stream()
        .filter(path -> tree.files().stream().noneMatch(file -> file.path().startsWith(path)))
        .forEach(path -> unchecked.add(new Scan.Unchecked(path, 0, "it holds no Java source")));
    diagnostics.sort(
        Comparator.<Diagnostic, Path>comparing(each -> each.location().file())
            .thenComparing(each -> each.location().line())
            .thenComparing(each -> each.location().column())
            .thenComparing(Diagnostic::rule));
    return new Scan(
        root,
        diagnostics,
        unchecked.stream()
            .sorted(Comparator.comparing(Scan.Unchecked::file).thenComparing(Scan.Unchecked::line))
            .toList(),
        checked.stream()
            .filter(file -> file.unreadable() == null)
            .map(JavaFile::path)
            .collect(Collectors.toSet()),
        rules.stream().map(Rule::name).collect(Collectors.toSet()),
        functions);
  }

  /** Whether there is any Java file under the path. */
  public static boolean holdsJava(Path path) {
    try (Stream<Path> files = Files.exists(path) ? Files.walk(path) : Stream.empty()) {
      return files.anyMatch(file -> file.toString().endsWith(".java"));
    } catch (IOException | UncheckedIOException e) {
      // The scan will name what it cannot read.
      return true;
    }
  }

  static JavaFile fileOf(Span span) {
    return (JavaFile) span.file();
  }
}
