package dev.asynclint.cli;

import static com.google.common.truth.Truth.assertThat;
import static dev.asynclint.cli.Workspace.LOOKUP;
import static dev.asynclint.cli.Workspace.LOOKUP_TEXT;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SuppressionsTest {
  private Workspace project;

  @BeforeEach
  void makeProject(@TempDir Path folder) throws IOException {
    project = new Workspace(folder);
  }

  @Test
  void allAcceptsNoErrorEvenOneThatTheUserMade() throws IOException {
    project.write(LOOKUP, suppressing("\"all\"").replace("timeout", "unused"));
    assertThat(project.check().err()).contains(": 1 error, besides 1 suppressed.");
    project.write("asynclint.toml", "[rules]\nAsyncMissingTimeout = 'error'");
    assertThat(project.check().err()).contains(": 2 errors.");
  }

  @Test
  void whatIsSuppressedIsCounted() throws IOException {
    project.write(LOOKUP, suppressing("\"AsyncBlockingCall\""));
    assertThat(project.check().err()).contains("no findings, besides 1 suppressed.");
    assertThat(project.check("--format", "json").out()).contains("\"suppressed\": 1");
  }

  @Test
  void oneInAHelperThatNothingParsesIsReportedAsUnused() throws IOException {
    project.write(
        "dao/src/main/java/Old.java",
        "class Old { @SuppressWarnings(\"AsyncFutureJoin\") void f() {} }");
    assertThat(project.check().out())
        .contains("warning[AsyncUnusedSuppression]: AsyncFutureJoin is suppressed here");
    project.write("asynclint.toml", "[rules]\nAsyncFutureJoin = 'off'");
    assertThat(project.check().out()).doesNotContain("AsyncUnusedSuppression");
  }

  @Test
  void aMisspeltNameGetsTheRightOne() throws IOException {
    project.write(LOOKUP, suppressing("\"AsyncBlokingCall\""));
    assertThat(project.check().out())
        .contains("unknown rule 'AsyncBlokingCall'; did you mean 'AsyncBlockingCall'?");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "AsyncBlockingCall, AsyncFutureJoin | {\"AsyncBlockingCall\", \"AsyncFutureJoin\"}",
        "java:S100 AsyncBlokingCall | {\"java:S100\", \"AsyncBlokingCall\"}",
        "Async Blocking Call | did you mean 'AsyncBlockingCall'?"
      })
  void severalNamesInOneStringAreReported(String written, String advice) throws IOException {
    project.write(LOOKUP, suppressing('"' + written + '"'));
    assertThat(project.check().out()).contains(advice);
    project.write(LOOKUP, suppressing("\"unchecked, rawtypes\""));
    assertThat(project.check().out()).doesNotContain("AsyncUnusedSuppression");
  }

  private static String suppressing(String names) {
    return LOOKUP_TEXT.replace("public class", "@SuppressWarnings(" + names + ") public class");
  }
}
