package dev.asynclint.cli;

import static com.google.common.truth.Truth.assertThat;
import static dev.asynclint.cli.Workspace.LOOKUP;
import static dev.asynclint.cli.Workspace.LOOKUP_TEXT;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BaselineTest {
  private static final String FILE = "asynclint-baseline.json";
  private static final String VERSION_1 =
      """
      {
        "version": 1,
        "findings": [
          {
            "rule": "AsyncBlockingCall",
            "file": "job/src/main/java/shop/Lookup.java",
            "member": "Lookup.asyncInvoke",
            "code": "find(key)"
          }
        ]
      }
      """;
  private Workspace project;

  @BeforeEach
  void makeProject(@TempDir Path folder) throws IOException {
    project = new Workspace(folder);
    project.write(FILE, VERSION_1);
  }

  @Test
  void isWrittenInTheStoredFormat() throws IOException {
    Files.delete(project.root.resolve(FILE));
    assertThat(project.check("--update-baseline").exitCode()).isEqualTo(0);
    assertThat(Files.readString(project.root.resolve(FILE))).isEqualTo(VERSION_1);
  }

  @Test
  void survivesMovedAndReformattedLines() throws IOException {
    project.write(LOOKUP, "\n\n" + LOOKUP_TEXT.replace("dao.find(key)", "dao\n.find( key )"));
    assertThat(project.check().exitCode()).isEqualTo(0);
  }

  @Test
  void onlyANewFindingFails() throws IOException {
    project.write(
        LOOKUP, LOOKUP_TEXT.replace("throws Exception {", "throws Exception {\nThread.sleep(5);"));
    Workspace.Outcome outcome = project.check();
    assertThat(outcome.exitCode()).isEqualTo(1);
    assertThat(outcome.out()).contains("a sleep");
    assertThat(outcome.out()).doesNotContain("JDBC");
  }

  @Test
  void aStaleEntryIsNamedAndDroppedByAnUpdate() throws IOException {
    project.write(LOOKUP, LOOKUP_TEXT.replace("dao.find(key)", "key"));
    assertThat(project.check().err()).containsMatch("(?is)stale.*Lookup.asyncInvoke");
    project.check("--update-baseline");
    assertThat(Files.readString(project.root.resolve(FILE))).doesNotContain("Lookup");
  }

  @Test
  void updatingOneModuleKeepsTheEntriesOfOthers() throws IOException {
    project.checkOnly("dao", "--update-baseline");
    assertThat(Files.readString(project.root.resolve(FILE))).isEqualTo(VERSION_1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "<<<<<<< HEAD",
        "{\"version\": 2, \"findings\": []}",
        "{\"version\": 1, \"findings\": [{}]}"
      })
  void oneThatCannotBeReadIsRefusedAndKept(String text) throws IOException {
    project.write(FILE, text);
    assertThat(project.check("--update-baseline").exitCode()).isEqualTo(2);
    assertThat(Files.readString(project.root.resolve(FILE))).isEqualTo(text);
  }
}
