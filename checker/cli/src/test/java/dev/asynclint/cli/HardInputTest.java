package dev.asynclint.cli;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Input that is huge, deep or circular is checked, or refused by name. */
class HardInputTest {
  private static final String QUERY = "result.complete(List.of(dao.find(key)));";

  private Workspace project;

  @BeforeEach
  void makeAProject(@TempDir Path folder) throws IOException {
    project = new Workspace(folder);
  }

  static Stream<String> statements() {
    return Stream.of(
        "key = key.trim();".repeat(2_000),
        IntStream.range(0, 1_000)
                .mapToObj(i -> "if (key.length() == " + i + ") { key.trim(); } else ")
                .collect(Collectors.joining())
            + "{}",
        "if (key.isEmpty()) {".repeat(200) + "key = null;" + "}".repeat(200),
        "try {".repeat(100) + "key.trim();" + "} finally { key.trim(); }".repeat(100),
        "try { key.trim(); } finally {".repeat(8) + "}".repeat(8),
        "key = " + "(".repeat(500) + "key" + ")".repeat(500) + ";",
        "key = key" + " + key".repeat(3_000) + ";",
        "java.util.concurrent.CompletableFuture.completedFuture(key)"
            + ".thenApply(each -> each)".repeat(500)
            + ";",
        "class A extends B { void f() { f(); } } class B extends A {} new A().f();");
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("statements")
  void theFaultBesideItIsFound(String statements) throws IOException {
    project.write(Workspace.LOOKUP, Workspace.LOOKUP_TEXT.replace(QUERY, statements + QUERY));
    assertFindsTheQuery();
  }

  @Test
  void aFunctionThatIsCheckedInPartIsNamedAndFailsNothing() throws IOException {
    String branches = "if (Math.random() < 0.5) { key.trim(); }".repeat(3_000);
    project.write(
        Workspace.LOOKUP,
        Workspace.LOOKUP_TEXT.replace(QUERY, branches + "result.complete(List.of(key));"));

    Workspace.Outcome outcome = project.check("--format", "json");

    assertWithMessage(outcome.err()).that(outcome.exitCode()).isEqualTo(0);
    assertThat(outcome.err())
        .containsMatch("checked in part: .*Lookup.java:\\d+: asyncInvoke has too many paths");
    assertThat(outcome.err()).contains("; 1 checked in part.");
    assertThat(outcome.out()).containsMatch("\"checkedInPart\": \\[\\s*\\{");
    assertThat(project.check("--format", "sarif").out()).contains("checked in part: asyncInvoke");
  }

  @Test
  void pastALimitTheFileIsNamed() throws IOException {
    for (String statements :
        List.of(
            "try { key.trim(); } finally {".repeat(30) + "}".repeat(30),
            "key = " + "(".repeat(200_000) + "key" + ")".repeat(200_000) + ";")) {
      project.write(Workspace.LOOKUP, Workspace.LOOKUP_TEXT.replace(QUERY, statements + QUERY));
      Workspace.Outcome outcome = project.check();
      assertThat(outcome.exitCode()).isEqualTo(2);
      assertThat(outcome.err()).containsMatch("not checked: .*Lookup.java.* nested");
    }
  }

  @Test
  void aHugeFileIsReadUpToTheLimitAndNamedPastIt() throws IOException {
    String table = "job/src/main/java/shop/Table.java";
    String method =
        "static int row%d(String key) { return key.length() > 3 ? key.hashCode() : 0; }\n";
    String rows =
        IntStream.range(0, 24_000).mapToObj(method::formatted).collect(Collectors.joining());
    project.write(
        Workspace.LOOKUP, Workspace.LOOKUP_TEXT.replace(QUERY, "Table.row7(key);" + QUERY));
    project.write(table, "package shop; class Table {" + rows + "}");
    assertFindsTheQuery();

    project.write(table, "package shop; class Table {" + rows.repeat(5) + "}");
    Workspace.Outcome outcome = project.check();
    assertThat(outcome.exitCode()).isEqualTo(2);
    assertThat(outcome.err()).containsMatch("not checked: .*Table.java: it is larger than");
  }

  @Test
  void typesThatExtendEachOther() throws IOException {
    project.write(
        "job/src/main/java/shop/Loop.java",
        "package shop; class A extends B implements I {} class B extends A {} interface I extends I, org.apache.flink.streaming.api.functions.async.AsyncFunction<String, String> {} class C extends C.D {}");
    assertFindsTheQuery();
  }

  @Test
  void linksThatLeadToEachOther() throws IOException {
    Path sources = project.root.resolve("job/src/main/java");
    Files.createSymbolicLink(sources.resolve("up"), project.root);
    assertFindsTheQuery();
    Files.createSymbolicLink(sources.resolve("One.java"), sources.resolve("Other.java"));
    Files.createSymbolicLink(sources.resolve("Other.java"), sources.resolve("One.java"));
    Files.createSymbolicLink(sources.resolve("Gone.java"), sources.resolve("nowhere"));
    Workspace.Outcome outcome = project.check();
    assertThat(outcome.exitCode()).isEqualTo(2);
    assertThat(outcome.err()).contains("One.java: it cannot be read");
    assertThat(outcome.err()).contains("Gone.java: it cannot be read");
    assertThat(outcome.out()).contains("error[AsyncBlockingCall]");
  }

  private void assertFindsTheQuery() {
    Workspace.Outcome outcome = project.check();
    assertWithMessage(outcome.err()).that(outcome.exitCode()).isEqualTo(1);
    assertThat(outcome.out()).contains("error[AsyncBlockingCall]");
  }
}
