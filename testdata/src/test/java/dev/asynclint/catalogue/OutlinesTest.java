package dev.asynclint.catalogue;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The scanner's outlines are drawn from the real jars; {@code -Doutlines.update} redraws them. */
class OutlinesTest {
  private static final Path FILE =
      Path.of("../checker/scanner/src/main/resources/dev/asynclint/scanner/types/outlines.tsv");

  @Test
  void theOutlinesAreThoseOfTheRealJars() throws IOException {
    try (RealClasses classes = new RealClasses(Path.of("target/catalogued-jars"))) {
      List<Glob> wanted =
          Catalogue.bundled().libraries().stream()
              .flatMap(library -> library.outline().stream())
              .toList();
      assertThat(
              wanted.stream()
                  .filter(
                      types ->
                          classes.namesOf(types).stream()
                              .allMatch(name -> classes.versionsOf(name).isEmpty()))
                  .toList())
          .isEmpty();

      String outlines = new Outliner(classes, Catalogue.bundled()).text();
      if (Boolean.getBoolean("outlines.update")) {
        Files.writeString(FILE, outlines);
      }
      assertWithMessage("outlines.tsv is stale; run the tests with -Doutlines.update")
          .that(Files.readString(FILE))
          .isEqualTo(outlines);
    }
  }
}
