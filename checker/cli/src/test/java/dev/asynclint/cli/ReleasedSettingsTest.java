package dev.asynclint.cli;

import static com.google.common.truth.Truth.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The files under {@code released} were written by, or for, the first release. Never edit them. */
class ReleasedSettingsTest {
  private static final Path RELEASED = Path.of("src/test/resources/released");

  @Test
  void itsBaselineAndItsConfigurationOpenWhole(@TempDir Path folder) throws IOException {
    Workspace project = new Workspace(folder);
    try (Stream<Path> files = Files.walk(RELEASED)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        project.write(
            RELEASED.relativize(file).toString().replace(".txt", ""), Files.readAllBytes(file));
      }
    }
    for (int round = 0; round < 2; round++) {
      Workspace.Outcome outcome = project.check("--fail-on", "note");
      assertThat(outcome.exitCode()).isEqualTo(0);
      assertThat(outcome.err()).doesNotContain("stale");
      assertThat(outcome.err()).contains("no findings, besides 6 in the baseline");
      project.check("--update-baseline");
    }

    Files.delete(project.root.resolve("asynclint-baseline.json"));
    String report = project.check().out();
    assertThat(report).containsMatch("(?s)a rate request.*use RateClient.fetchAsync");
    assertThat(report).contains("error[AsyncMissingTimeout]");
    assertThat(report).doesNotContainMatch("AsyncThreadPoolWrapper|legacy|reloadSync");
  }
}
