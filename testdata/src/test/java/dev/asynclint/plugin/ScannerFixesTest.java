package dev.asynclint.plugin;

import static com.google.common.truth.Truth.assertThat;

import dev.asynclint.Fix;
import dev.asynclint.scanner.Diagnostic;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Applies every kind of fix through the scanner. */
class ScannerFixesTest {
  private static final Path CASES = Path.of("src/test/resources/fixes");

  private Path root;
  private Path file;

  @BeforeEach
  void copyTheFaultyFile(@TempDir Path folder) throws IOException {
    root = folder.toRealPath();
    file = Files.copy(CASES.resolve("Faulty.java.txt"), root.resolve("Faulty.java"));
  }

  @Test
  void noFindingIsLeftAndASecondRunChangesNothing() throws IOException {
    assertThat(Scans.of(root).diagnostics().stream().map(Diagnostic::rule).distinct().toList())
        .hasSize(12);
    Scans.fix(root, true);
    Generated.assertCurrent(CASES.resolve("Fixed.java.txt"), Files.readString(file));
    assertThat(Scans.of(root).diagnostics()).isEmpty();
    assertThat(Scans.fix(root, true)).isEmpty();
  }

  @Test
  void onlyFixesThatChangeNoOutcomeAreSafe() throws IOException {
    assertThat(
            Scans.of(root).diagnostics().stream()
                .filter(each -> each.finding().fixes().stream().anyMatch(Fix::safe))
                .map(each -> each.member().split("\\.", -1)[1])
                .toList())
        .containsExactly(
            "SuccessOnly",
            "UnreadError",
            "NoFailureMethod",
            "ThrowingTask",
            "SwallowingCatch",
            "HidesItsFieldInClose");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "static ExecutorService all; transient ExecutorService p; public void open(OpenContext c) { p = c == null ? all : Executors.newCachedThreadPool(); } public void asyncInvoke(String k, ResultFuture<String> r) { r.complete(List.of(k)); }",
        "transient Map<String, String> m = new HashMap<>(); Job with(String k) { m.put(k, k); return this; } public void asyncInvoke(String k, ResultFuture<String> r) { r.complete(List.of(m.get(k))); }",
        "Semaphore s; public void asyncInvoke(String k, ResultFuture<String> r) { if (k.isEmpty()) { r.complete(List.of(k + k)); } s.release(); r.complete(List.of(k)); }",
        "List<String> all = new ArrayList<>(); public void asyncInvoke(String k, ResultFuture<String> r) { all.add(k); r.complete(all); }",
        "ExecutorService p; public void asyncInvoke(String k, ResultFuture<String> r) { p.execute(() -> { if (k.isEmpty()) throw new IllegalStateException(); r.complete(List.of(\"\"\"\n a\"\"\")); }); }",
        "int n; public void open(OpenContext c) { n = 4; } public void asyncInvoke(String k, ResultFuture<String> r) { ExecutorService p = Executors.newFixedThreadPool(n); p.execute(() -> r.complete(List.of(k))); }"
      })
  void aFixThatWouldDoHarmIsNotOffered(String members) throws IOException {
    Files.writeString(
        file,
        Snippets.file(
                "shop.Job",
                "import org.apache.flink.api.common.functions.OpenContext; class Job extends RichAsyncFunction<String, String> {"
                    + Snippets.TIMEOUT
                    + members
                    + "}")
            .getCharContent(true));
    assertThat(Scans.of(root).diagnostics().stream().map(each -> each.finding().fixes()).toList())
        .containsExactly(List.of());
  }

  @Test
  void anImportThatGoesIsNoAnchorForOneThatComes() throws IOException {
    String async = "import org.apache.flink.streaming.api.functions.async.";
    Files.writeString(
        file,
        async
            + "ResultFuture;\n"
            + async
            + "AsyncFunction;\nclass Job implements AsyncFunction<String, String> {\n"
            + Snippets.TIMEOUT
            + "\nint n;\npublic void close() { n = 0; }\npublic void asyncInvoke(String k, ResultFuture<String> r) { r.complete(java.util.Arrays.asList(k)); }\n}\n");
    Scans.fix(root, true);
    assertThat(Files.readString(file))
        .startsWith(
            async
                + "ResultFuture;\n"
                + async
                + "RichAsyncFunction;\nclass Job extends RichAsyncFunction");
  }

  @Test
  void tabsAndWindowsLineEndsAreFollowed() throws IOException {
    UnaryOperator<String> saved =
        text -> "\uFEFF" + text.replace("    ", "\t").replace("\n", "\r\n");
    String faulty = Files.readString(file);
    String expected = Scans.fix(root, true).get(0).after();
    Files.writeString(file, saved.apply(faulty));
    Scans.fix(root, true);
    assertThat(Files.readString(file)).isEqualTo(saved.apply(expected));
  }
}
