package dev.asynclint.config;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.asynclint.Level;
import dev.asynclint.catalogue.Catalogue;
import dev.asynclint.model.NamedType;
import dev.asynclint.settings.InvalidSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConfigurationFileTest {
  @TempDir Path root;

  @Test
  void aRuleIsOffOrAtAnotherLevel() throws IOException {
    Configuration configuration =
        read("version = 1\n[rules]\nAsyncSilentDrop = 'off'\nAsyncFutureJoin = 'note'");

    assertThat(configuration.isOff("AsyncSilentDrop")).isTrue();
    assertThat(configuration.isOff("AsyncFutureJoin")).isFalse();
    assertThat(configuration.levelOf("AsyncFutureJoin", Level.ERROR)).isEqualTo(Level.NOTE);
    assertThat(configuration.levelOf("AsyncNullResult", Level.ERROR)).isEqualTo(Level.ERROR);
  }

  @ParameterizedTest
  @CsvSource({
    "old, old/A.java, true",
    "./old/, old/a/A.java, true",
    "old, a/old/A.java, false",
    "**/old, old/A.java, true",
    "*.toml, asynclint.toml, true"
  })
  void aPatternCoversWhatLiesUnderIt(String pattern, String file, boolean excluded)
      throws IOException {
    assertThat(read("exclude = ['" + pattern + "']").excludes(root.toRealPath().resolve(file)))
        .isEqualTo(excluded);
  }

  @Test
  void theUsersEntriesComeFirst() throws IOException {
    Catalogue catalogue =
        read("[[call]]\ntypes = ['java.lang.Thread']\nmethods = ['sleep']\ndoes = 'harmless'")
            .catalogue();

    assertThat(catalogue.about(new NamedType("java.lang.Thread"), effect -> true).isUsers())
        .isTrue();
    assertThat(
            Configuration.DEFAULT
                .catalogue()
                .about(new NamedType("java.lang.Thread"), effect -> true)
                .isUsers())
        .isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "version = 2 | reads version 1 of the format, not 2",
        "excludes = [] | did you mean 'exclude'?",
        "rules = { AsyncFutureJoins = 'off' } | did you mean 'AsyncFutureJoin'?",
        "exclude = ['[a'] | is not a valid pattern"
      })
  void aMistakeIsNamed(String text, String complaint) {
    assertThat(assertThrows(InvalidSettings.class, () -> read(text)))
        .hasMessageThat()
        .contains(complaint);
  }

  @Test
  void onlyANamedFileMustExist() {
    assertThat(Configurations.under(root).of(root.resolve("Job.java")))
        .isSameInstanceAs(Configuration.DEFAULT);
    assertThat(
            assertThrows(
                InvalidSettings.class, () -> Configuration.read(root.resolve("absent.toml"))))
        .hasMessageThat()
        .endsWith("absent.toml does not exist");
  }

  private Configuration read(String text) throws IOException {
    Files.writeString(root.resolve(Configuration.FILE_NAME), text);
    return Configurations.under(root).of(root.resolve("Job.java"));
  }
}
