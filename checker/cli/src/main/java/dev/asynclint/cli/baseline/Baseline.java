package dev.asynclint.cli.baseline;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.google.gson.JsonParseException;
import dev.asynclint.cli.report.Json;
import dev.asynclint.cli.report.Results;
import dev.asynclint.config.InvalidSettings;
import dev.asynclint.scanner.Diagnostic;
import dev.asynclint.scanner.Scan;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A baseline file. Its entries hold no line numbers, and their paths start at the file's own
 * folder.
 */
public final class Baseline {
  public static final String FILE_NAME = "asynclint-baseline.json";

  private static final int VERSION = 1;

  private static final Comparator<Entry> ORDER =
      Comparator.comparing(Entry::file)
          .thenComparing(Entry::member)
          .thenComparing(Entry::rule)
          .thenComparing(Entry::code);

  /** One accepted finding; it is listed twice if the member has it twice. */
  public record Entry(String rule, String file, String member, String code) {}

  private record Stored(@Nullable Integer version, @Nullable List<Entry> findings) {}

  private final Path file;
  private final Path folder;
  private final List<Entry> entries;

  private Baseline(Path file, List<Entry> entries) throws IOException {
    this.file = file;
    this.folder = Objects.requireNonNull(file.toAbsolutePath().getParent()).toRealPath();
    this.entries = entries;
  }

  public static Baseline empty(Path file) throws IOException {
    Files.createDirectories(Objects.requireNonNull(file.toAbsolutePath().getParent()));
    return new Baseline(file, List.of());
  }

  public static Baseline read(Path file) throws IOException {
    Stored stored;
    try {
      stored = new Gson().fromJson(new String(Files.readAllBytes(file), UTF_8), Stored.class);
    } catch (JsonParseException e) {
      Matcher line = Pattern.compile("line (\\d+)").matcher(String.valueOf(e.getMessage()));
      throw new InvalidSettings(
          file + (line.find() ? ":" + line.group(1) : "") + ": this is not a baseline's JSON");
    }
    if (stored != null && stored.version() != null && stored.version() != VERSION) {
      throw new InvalidSettings(
          file
              + ": this asynclint reads version "
              + VERSION
              + " of the baseline, not "
              + stored.version());
    }
    if (stored == null
        || stored.version() == null
        || stored.findings() == null
        || !stored.findings().stream().allMatch(Baseline::isWhole)) {
      throw new InvalidSettings(
          file
              + ": a baseline has a version, and findings that each have a rule, a file, a member and code");
    }
    return new Baseline(file, stored.findings());
  }

  /** The scan without the findings that are accepted here. */
  public Results applyTo(Scan scan, List<Path> asked) {
    List<Entry> unmatched = new ArrayList<>(entries);
    List<Diagnostic> fresh =
        scan.diagnostics().stream()
            .filter(diagnostic -> !unmatched.remove(entryFor(diagnostic)))
            .toList();
    List<Entry> stale = unmatched.stream().filter(entry -> speaksFor(scan, asked, entry)).toList();
    return new Results(
        fresh,
        scan.unchecked(),
        scan.diagnostics().size() - fresh.size(),
        stale,
        scan.files().size(),
        scan.functions());
  }

  /** Entries about files or rules that the scan did not check are kept. */
  public Baseline updatedBy(Scan scan, List<Path> asked) throws IOException {
    Results results = applyTo(scan, asked);
    List<Entry> updated = new ArrayList<>(entries);
    results.stale().forEach(updated::remove);
    results.diagnostics().forEach(diagnostic -> updated.add(entryFor(diagnostic)));
    updated.sort(ORDER);
    return new Baseline(file, updated);
  }

  /** Replaces the file in one step, so that a crash cannot leave half of it. */
  public void write() throws IOException {
    Path target = Files.exists(file) ? file.toRealPath() : file;
    Path draft =
        target.resolveSibling(target.getFileName() + "." + ProcessHandle.current().pid() + ".tmp");
    Files.writeString(draft, Json.text(new Stored(VERSION, entries)));
    Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
  }

  /** Whether the scan would have found the entry's fault, were it still there. */
  private boolean speaksFor(Scan scan, List<Path> asked, Entry entry) {
    Path source = folder.resolve(entry.file()).normalize();
    if (!Files.exists(source)) {
      return asked.stream().anyMatch(source::startsWith);
    }
    return scan.unchecked().isEmpty()
        && scan.files().contains(source)
        && scan.rules().contains(entry.rule());
  }

  private Entry entryFor(Diagnostic diagnostic) {
    return new Entry(
        diagnostic.rule(),
        folder.relativize(diagnostic.location().file()).toString().replace('\\', '/'),
        diagnostic.member(),
        diagnostic.code());
  }

  private static boolean isWhole(@Nullable Entry entry) {
    return entry != null
        && Stream.of(entry.rule(), entry.file(), entry.member(), entry.code())
            .allMatch(Objects::nonNull);
  }
}
