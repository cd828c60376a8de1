package dev.asynclint.plugin;

import static com.google.common.truth.Truth.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import javax.tools.JavaFileObject;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Compiles all fixtures together, and checks each file's marks. */
class FixturesTest {
  @TestFactory
  Stream<DynamicTest> markedLinesAreReportedAndAllOthersAreSilent() throws IOException {
    List<Path> files = Marks.filesUnder(Marks.FIXTURES);
    List<Javac.Report> reports = new Javac().check(files.stream().map(Javac::source).toList());
    assertThat(files.stream().map(Path::getFileName).toList()).containsNoDuplicates();
    return files.stream()
        .map(
            file ->
                DynamicTest.dynamicTest(
                    Marks.FIXTURES.relativize(file).toString(), () -> assertMarks(file, reports)));
  }

  private static void assertMarks(Path file, List<Javac.Report> all) throws IOException {
    JavaFileObject source = Javac.source(file);
    String name = file.getFileName().toString();
    Marks.assertHold(
        Marks.in(source), all.stream().filter(report -> report.file().equals(name)).toList());
  }
}
