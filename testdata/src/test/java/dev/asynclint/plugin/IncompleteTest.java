package dev.asynclint.plugin;

import static com.google.common.truth.Truth.assertThat;
import static dev.asynclint.plugin.Snippets.verdicts;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.tools.JavaFileObject;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What could not be checked fails the build, and never crashes the compiler. */
class IncompleteTest {
  private static final JavaFileObject USES_HELPER =
      Snippets.function("com.shop.Helper.run(); result.complete(List.of());", "");

  @TempDir Path classes;

  @Test
  void byFilePolicyIsRefusedByName() {
    List<Javac.Report> reports =
        new Javac()
            .withOptions("-XDcompilePolicy=byfile")
            .check(
                Snippets.function("Thread.sleep(1);", ""),
                Snippets.file("com.shop.Plain", "class Plain {}"));

    assertThat(reports.stream().map(Javac.Report::mark).toList())
        .containsExactly("Job.java:1 error: AsyncLintIncomplete");
    assertThat(reports.get(0).message()).contains("use -XDcompilePolicy=simple");
  }

  @Test
  void aCorruptClassFileIsNamedOnceAndOtherFunctionsAreStillChecked() throws IOException {
    JavaFileObject other =
        Snippets.file(
            "com.shop.Other",
            "abstract class Other implements AsyncFunction<String, String> { public void asyncInvoke(String k, ResultFuture<String> r) {} }");

    List<Javac.Report> reports = withCorruptHelper().check(USES_HELPER, other);

    assertThat(reports.stream().map(Javac.Report::mark).toList())
        .containsExactly(
            "Job.java:1 error: AsyncLintIncomplete", "Other.java:1 error: AsyncResultNotCompleted");
    assertThat(reports.toString()).contains("Deeper.class");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "-XepOpt:AsyncLint:FailOn=never",
        "-Xep:AsyncLintIncomplete:WARN",
        "-XepAllErrorsAsWarnings"
      })
  void itCanBeMadeAWarning(String flag) throws IOException {
    assertThat(verdicts(withCorruptHelper().withFlags(flag).check(USES_HELPER)))
        .containsExactly("warning: AsyncLintIncomplete");
  }

  @Test
  void itCanBeSwitchedOffOrSuppressed() throws IOException {
    Javac javac = withCorruptHelper();
    String text =
        USES_HELPER
            .getCharContent(true)
            .toString()
            .replace("class Job", "@SuppressWarnings(\"AsyncLintIncomplete\") class Job");

    assertThat(javac.check(Javac.source("com.shop.Job", text))).isEmpty();
    assertThat(javac.withFlags("-Xep:AsyncLintIncomplete:OFF").check(USES_HELPER)).isEmpty();
  }

  private Javac withCorruptHelper() throws IOException {
    JavaFileObject helper =
        Snippets.file(
            "com.shop.Helper",
            "class Helper { static void run() { Deeper.run(); } } class Deeper { static void run() {} }");
    new Javac().compileTo(classes, List.of(helper));
    Files.writeString(classes.resolve("com/shop/Deeper.class"), "not a class");
    return new Javac().withLibrary(classes);
  }
}
