package dev.asynclint.runtime;

import static com.google.common.truth.Truth.assertThat;

import dev.asynclint.runtime.testkit.Run;
import java.io.File;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Most jobs, and so their tests, are compiled for Java 8 or 11. */
public class OlderReleasesTest {
  /** What the API must not have. */
  public record ARecord(int number) {}

  /** Nor this. */
  public interface MentionsANewerType {
    List<HexFormat> formats();
  }

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(ints = {8, 11})
  void aUsersTestCompiles(int release) throws IOException {
    String source =
        """
        import dev.asynclint.runtime.*;
        import dev.asynclint.runtime.testkit.*;
        import java.util.*;
        import org.apache.flink.streaming.api.functions.async.AsyncFunction;

        class User {
          void test(AsyncFunction<String, String> function, Backend<String, String> shop) {
            Run<String> run =
                AsyncTestKit.of(function, Arrays.asList("tea")).against(shop).verify().get(0);
            List<String> outputs = run.outputs();
            run.problems().stream().map(Problem::kind).forEach(System.out::println);
            run.requests().forEach(request -> System.out.println(request.key()));
            for (Event event : run.trace()) {
              System.out.println(event.kind() + " " + event);
            }
          }

          String first(Snapshot<String> snapshot) {
            Element<String> element = snapshot.pending().get(0);
            return element instanceof Element.Value ? ((Element.Value<String>) element).value() : "";
          }
        }
        """;

    assertThat(complaintsOfJavac(source, release)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {8, 11})
  void everyPublicTypeAndMemberCanBeUsed(int release) throws Exception {
    List<Class<?>> types = PublicSurface.typesBeside(AsyncOperator.class);

    assertThat(types).containsAtLeast(Element.Value.class, Snapshot.class, Run.Request.class);
    assertThat(complaintsOfJavac(PublicSurface.sourceThatUses(types), release)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {8, 11})
  void aRecordOrANewerTypeWouldBeNoticed(int release) throws IOException {
    String usesARecord = PublicSurface.sourceThatUses(List.of(ARecord.class));
    String usesANewerType = PublicSurface.sourceThatUses(List.of(MentionsANewerType.class));

    assertThat(complaintsOfJavac(usesARecord, release)).contains("java.lang.Record");
    assertThat(complaintsOfJavac(usesANewerType, release)).contains("HexFormat");
  }

  private String complaintsOfJavac(String source, int release) throws IOException {
    Path file = Files.writeString(folder.resolve("User.java"), source);
    List<String> options =
        List.of(
            "--release=" + release,
            "-proc:none",
            "-Xlint:-options",
            "-classpath",
            usersClassPath(),
            "-d",
            folder.toString());
    JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
    StringWriter complaints = new StringWriter();
    try (StandardJavaFileManager files = javac.getStandardFileManager(null, null, null)) {
      boolean compiled =
          javac
              .getTask(complaints, files, null, options, null, files.getJavaFileObjects(file))
              .call();
      return compiled ? complaints.toString() : "Not compiled: " + complaints;
    }
  }

  /** JSpecify is a provided dependency, so users do not get it. */
  private static String usersClassPath() {
    return Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator))
        .filter(entry -> !entry.contains("jspecify"))
        .collect(Collectors.joining(File.pathSeparator));
  }
}
