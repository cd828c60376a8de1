package dev.asynclint.catalogue;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.asynclint.model.NamedType;
import dev.asynclint.settings.InvalidSettings;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CatalogueTest {
  @Test
  void packingLosesNothing() throws IOException {
    List<Library> written = Packer.readFolder(Path.of("../rules/catalogue"));
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    Packed.pack(written, bytes);

    assertThat(written.size()).isGreaterThan(20);
    assertThat(Packed.unpack(new ByteArrayInputStream(bytes.toByteArray()))).isEqualTo(written);
    assertThat(Packed.bundled()).isEqualTo(written);
  }

  @Test
  void anEntryIsFoundByItsTypeOrItsPatternAndTheFirstLibraryWins() {
    Library first =
        Library.parse(
            "first", "[[call]]\ntypes = ['a.Client.Part']\nmethods = ['get']\ndoes = 'pauses'");
    Library second =
        Library.parse(
            "second",
            "packages = ['a']\n[[call]]\ntypes = ['a.Client.Part', 'b.*Dao']\nmethods = ['*']\ndoes = 'blocks'");
    Catalogue catalogue = new Catalogue(List.of(second)).with(List.of(first));

    assertThat(catalogue.about(new NamedType("a.Client$Part"), effect -> true).library())
        .isEqualTo("first");
    assertThat(catalogue.about(new NamedType("b.PriceDao"), effect -> true).library())
        .isEqualTo("second");
    assertThat(catalogue.about(new NamedType("b.Price"), effect -> true)).isNull();
    assertThat(catalogue.entries()).hasSize(2);
    assertThat(catalogue.names("a.Client")).isTrue();
    assertThat(catalogue.names("a.Other")).isFalse();
    assertThat(catalogue.covers(new NamedType("a.Other"))).isTrue();
  }

  @Test
  void anUnknownKeyAtTheTopIsNamed() {
    assertThat(
            assertThrows(
                InvalidSettings.class, () -> Library.parse("mine.toml", "package = ['a']")))
        .hasMessageThat()
        .contains("did you mean 'packages'");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "does = 'blocs' | mine.toml:2: unknown effect 'blocs'; did you mean 'blocks'?",
        "method = ['get'] | mine.toml:2: unknown key 'method'; did you mean 'methods'?",
        "does = | mine.toml:2: ",
        "does = 'blocks' | mine.toml:1: 'types' is missing",
        "does = 3 | mine.toml:2: 'does' must be a string"
      })
  void aMistakeInAFileIsNamed(String line, String complaint) {
    assertThat(
            assertThrows(
                InvalidSettings.class, () -> Library.parse("mine.toml", "[[call]]\n" + line)))
        .hasMessageThat()
        .contains(complaint);
  }

  @ParameterizedTest
  @CsvSource({
    "get, get, true",
    "get, getAll, false",
    "get*, get, true",
    "then*Async, thenRunAsync, true",
    "then*Async, thenRun, false",
    "ab*ba, aba, false",
    "*, <init>, false"
  })
  void aStarStandsForAnyText(String pattern, String name, boolean matches) {
    assertThat(new Glob(pattern).matches(name)).isEqualTo(matches);
  }

  @ParameterizedTest
  @CsvSource({
    "java.sql.Statement, true",
    "javassist.CtClass, false",
    "io.vertx.core.Vertx, true",
    "io.vertxtra.Client, false"
  })
  void aPackageCoversItsSubpackagesOnly(String type, boolean covered) {
    assertThat(Catalogue.bundled().covers(new NamedType(type))).isEqualTo(covered);
  }
}
