package dev.asynclint.cli.report;

import static dev.asynclint.Json.object;

import dev.asynclint.Json;
import dev.asynclint.scanner.Diagnostic;
import dev.asynclint.scanner.Location;
import dev.asynclint.scanner.Replacement;
import dev.asynclint.scanner.Scan;
import dev.asynclint.scanner.files.JavaFile;
import java.nio.file.Path;
import java.util.List;

/** The report for scripts. */
public final class JsonReport {
  private static final int VERSION = 1;

  private JsonReport() {}

  public static String of(Results results, Path base) {
    return Json.text(
        object(
            "version",
            VERSION,
            "findings",
            results.diagnostics().stream().map(each -> finding(each, base)).toList(),
            "unchecked",
            omissions(results.unchecked(), base),
            "checkedInPart",
            omissions(results.abridged(), base),
            "staleBaselineEntries",
            results.stale(),
            "summary",
            object(
                "files",
                results.files(),
                "functions",
                results.functions(),
                "inBaseline",
                results.accepted().inBaseline(),
                "suppressed",
                results.accepted().suppressed())));
  }

  private static Object omissions(List<Scan.Unchecked> all, Path base) {
    return all.stream()
        .map(
            each ->
                object(
                    "file",
                    Results.display(each.file(), base),
                    "line",
                    each.line(),
                    "reason",
                    each.reason()))
        .toList();
  }

  private static Object finding(Diagnostic diagnostic, Path base) {
    Location at = diagnostic.location();
    return object(
        "rule",
        diagnostic.rule(),
        "level",
        diagnostic.level().spelling(),
        "file",
        Results.display(at.file(), base),
        "line",
        at.line(),
        "column",
        at.column(),
        "endColumn",
        at.endColumn(),
        "member",
        diagnostic.member(),
        "message",
        diagnostic.message(),
        "explanation",
        diagnostic.explanation(),
        "trace",
        diagnostic.trace().stream()
            .map(
                step ->
                    object(
                        "file",
                        Results.display(step.location().file(), base),
                        "line",
                        step.location().line(),
                        "text",
                        step.text()))
            .toList(),
        "fixes",
        diagnostic.finding().fixes().stream()
            .map(
                fix ->
                    object(
                        "title",
                        fix.title(),
                        "safe",
                        fix.safe(),
                        "grade",
                        fix.grade().spelling(),
                        "file",
                        Results.display(JavaFile.of(fix.territory()).path(), base),
                        "edits",
                        Replacement.of(fix)))
            .toList());
  }
}
