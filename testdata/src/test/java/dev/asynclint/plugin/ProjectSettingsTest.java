package dev.asynclint.plugin;

import static com.google.common.truth.Truth.assertThat;

import dev.asynclint.baseline.Baseline;
import dev.asynclint.scanner.Scan;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The plugin takes the baseline and the configuration that the scanner does, with no flag. */
class ProjectSettingsTest {
  private static final String BASE =
      """
      package com.shop;
      import java.util.List;
      import java.util.concurrent.*;
      import org.apache.flink.streaming.api.functions.async.*;
      public abstract class Base extends RichAsyncFunction<String, String> {
        protected abstract void look(String key) throws Exception;
        %s
        public void asyncInvoke(String key, ResultFuture<String> result) throws Exception {
          Thread.sleep(1);
          ForkJoinPool.commonPool().execute(() -> {
            try { look(key); result.complete(List.of(key)); } catch (Exception e) { result.completeExceptionally(e); }
          });
        }
        public void timeout(String key, ResultFuture<String> result) { result.complete(List.of(key)); }
      }
      """;
  private static final String HEIR =
      "package com.shop; class Heir extends Base { protected void look(String key) throws Exception { Thread.sleep(2); } %s }";

  private Path root;

  @BeforeEach
  void makeProject(@TempDir Path folder) throws IOException {
    root = folder.toRealPath();
    write("pom.xml", "<project/>");
  }

  @Test
  void theScannersBaselineAcceptsAllThatThePluginFindsInTheFixtures() throws IOException {
    List<JavaFileObject> sources = new ArrayList<>();
    for (Path fixture : Marks.filesUnder(Marks.FIXTURES)) {
      sources.add(write("job/" + Marks.FIXTURES.relativize(fixture), Files.readString(fixture)));
    }
    write(
        "pom.xml",
        "<project><dependency><artifactId>flink-core</artifactId><version>2.3.0</version></dependency></project>");
    assertThat(acceptWhatTheScannerFinds()).isGreaterThan(100);
    sources.add(write("job/Base.java", BASE.formatted("")));
    assertThat(new Javac().check(sources).stream().map(Javac.Report::mark).toList())
        .containsExactly("Base.java:9 error: AsyncBlockingCall");
  }

  @Test
  void whatOnlyThePluginSeesIsAcceptedByItAndOutlivesTheScannersUpdate(@TempDir Path classes)
      throws IOException {
    new Javac()
        .compileTo(
            classes,
            List.of(
                Snippets.file(
                    "com.shop.Dao",
                    "class Dao { static void find() throws Exception { Thread.sleep(1); } }")));
    JavaFileObject job =
        write("job/Base.java", BASE.formatted("").replace("Thread.sleep(1)", "Dao.find()"));
    assertThat(new Javac().withLibrary(classes).check(job)).hasSize(1);
    assertThat(updating(classes).check(job)).isEmpty();
    acceptWhatTheScannerFinds();
    assertThat(new Javac().withLibrary(classes).check(job)).isEmpty();

    updating(classes)
        .check(write("job/Base.java", BASE.formatted("").replace("Thread.sleep(1)", "")));
    assertThat(Files.readString(root.resolve(Baseline.FILE_NAME))).doesNotContain("Base.java");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "List.of(1).forEach(n -> LockSupport.parkNanos(n));",
        "List.of(1L).forEach(LockSupport::parkNanos);",
        "new Runnable() { public void run() { LockSupport.parkNanos(1); } }.run();"
      })
  void aCauseHasOneNameInItsSourceAndInItsClassFile(String wait, @TempDir Path classes)
      throws IOException {
    JavaFileObject dao =
        write(
            "dao/Dao.java",
            "package com.shop; import java.util.List; import java.util.concurrent.locks.LockSupport; class Dao { static void find() { %s } }"
                .formatted(wait));
    JavaFileObject job =
        write("job/Base.java", BASE.formatted("").replace("Thread.sleep(1)", "Dao.find()"));
    Javac javac = new Javac().withLibrary(new Javac().compileTo(classes, List.of(dao)));
    assertThat(javac.check(job)).hasSize(1);
    acceptWhatTheScannerFinds();
    assertThat(javac.check(job)).isEmpty();
  }

  @Test
  void settingsThatCannotBeReadOrLeaveNothingFailTheBuild() throws IOException {
    JavaFileObject job = write("job/Base.java", BASE.formatted(""));
    assertThat(
            onlyError(
                new Javac().withFlags("-XepOpt:AsyncLint:Baseline=" + root.resolve("gone")), job))
        .contains("gone does not exist");
    write(Baseline.FILE_NAME, "<<<<<<< HEAD");
    assertThat(onlyError(new Javac(), job)).contains("this is not a baseline's JSON");
    write("asynclint.toml", "exclude = ['**/*.java']");
    assertThat(onlyError(new Javac(), job)).contains("`exclude` leaves no Java source");
    write("asynclint.toml", "exclud = []");
    assertThat(onlyError(new Javac(), job)).contains("unknown key 'exclud'");
  }

  @Test
  void aLinkedModuleHasItsProjectsBaseline(@TempDir Path elsewhere) throws IOException {
    Files.createSymbolicLink(root.resolve("job"), elsewhere);
    write("job/pom.xml", "<project/>");
    write("job/src/Base.java", BASE.formatted(""));
    try (StandardJavaFileManager files =
        ToolProvider.getSystemJavaCompiler().getStandardFileManager(null, null, null)) {
      JavaFileObject job =
          files.getJavaFileObjects(root.resolve("job/src/Base.java")).iterator().next();
      assertThat(new Javac().check(job)).hasSize(1);
      acceptWhatTheScannerFinds();
      assertThat(new Javac().check(job)).isEmpty();
    }
  }

  @Test
  void theNearestConfigurationApplies() throws IOException {
    JavaFileObject job = write("job/Base.java", BASE.formatted(""));
    write("asynclint.toml", "[rules]\nAsyncBlockingCall = 'off'");
    assertThat(new Javac().check(job)).isEmpty();
    write("job/asynclint.toml", "[rules]\nAsyncBlockingCall = 'warning'");
    assertThat(verdicts(new Javac().check(job))).containsExactly("warning: AsyncBlockingCall");
  }

  @Test
  void whatABaseClassSuppressesDoesNotComeBackInAnotherModule(@TempDir Path classes)
      throws IOException {
    String suppression = "@SuppressWarnings({\"AsyncBlockingCall\", \"AsyncThreadPoolWrapper\"})";
    assertThat(
            new Javac()
                .withOutput(classes)
                .check(write("base/Base.java", BASE.formatted(suppression))))
        .isEmpty();
    assertThat(checkHeir(classes, "")).isEmpty();
    assertThat(
            checkHeir(
                classes,
                "public void asyncInvoke(String k, org.apache.flink.streaming.api.functions.async.ResultFuture<String> r) throws Exception { super.asyncInvoke(k, r); look(k); }"))
        .containsExactly("error: AsyncBlockingCall");
  }

  @Test
  void norDoesWhatItsBaselineAcceptsButAllElseDoes(@TempDir Path classes) throws IOException {
    JavaFileObject base = write("base/Base.java", BASE.formatted(""));
    acceptWhatTheScannerFinds();
    assertThat(new Javac().withOutput(classes).check(base)).isEmpty();
    assertThat(checkHeir(classes, "")).containsExactly("warning: AsyncThreadPoolWrapper");
  }

  @Test
  void itsBaselineHidesNoOtherCauseThatAHeirBringsToTheLine(@TempDir Path classes)
      throws IOException {
    JavaFileObject base =
        write(
            "base/Base.java",
            BASE.formatted("protected Gate gate = new Gate();")
                    .replace("Thread.sleep(1)", "gate.pass()")
                    .replace("look(key);", "")
                + "interface Step { void run(); } class Gate { Step before; void pass() throws Exception { new Semaphore(1).acquire(); before.run(); } }");
    acceptWhatTheScannerFinds();
    assertThat(new Javac().withOutput(classes).check(base)).isEmpty();
    String invoke =
        "public void asyncInvoke(String k, org.apache.flink.streaming.api.functions.async.ResultFuture<String> r) throws Exception { super.asyncInvoke(k, r); }";
    assertThat(checkHeir(classes, invoke)).isEmpty();
    JavaFileObject slow =
        write(
            "job/Slow.java",
            "package com.shop; class Slow implements Step { public void run() { java.util.concurrent.locks.LockSupport.parkNanos(1); } }");
    List<Javac.Report> reports =
        new Javac()
            .withLibrary(classes)
            .check(write("job/Heir.java", HEIR.formatted(invoke)), slow);
    assertThat(reports.toString()).containsMatch("(?s)AsyncBlockingCall.*Slow.run");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "exclude = ['Base.java']",
        "[rules]\nAsyncBlockingCall = 'off'\nAsyncThreadPoolWrapper = 'off'"
      })
  void norDoesWhatItsConfigurationSilences(String settings, @TempDir Path classes)
      throws IOException {
    write("job/Other.java", "");
    write("base/asynclint.toml", settings);
    assertThat(new Javac().withOutput(classes).check(write("base/Base.java", BASE.formatted(""))))
        .isEmpty();
    assertThat(checkHeir(classes, "")).isEmpty();
    assertThat(
            checkHeir(
                classes,
                "public void asyncInvoke(String k, org.apache.flink.streaming.api.functions.async.ResultFuture<String> r) throws Exception { super.asyncInvoke(k, r); look(k); }"))
        .containsExactly("error: AsyncBlockingCall");
  }

  private List<String> checkHeir(Path classes, String members) throws IOException {
    return verdicts(
        new Javac().withLibrary(classes).check(write("job/Heir.java", HEIR.formatted(members))));
  }

  private static Javac updating(Path classes) {
    return new Javac().withLibrary(classes).withFlags("-XepOpt:AsyncLint:UpdateBaseline=true");
  }

  private int acceptWhatTheScannerFinds() throws IOException {
    Scan scan = Scans.of(root);
    Baseline.update(root.resolve(Baseline.FILE_NAME), scan.survey(List.of(root)));
    return scan.diagnostics().size();
  }

  private static String onlyError(Javac javac, JavaFileObject source) {
    List<Javac.Report> reports = javac.check(source);
    assertThat(verdicts(reports)).containsExactly("error: AsyncLintIncomplete");
    return reports.get(0).message();
  }

  private static List<String> verdicts(List<Javac.Report> reports) {
    return reports.stream().map(Javac.Report::verdict).toList();
  }

  private JavaFileObject write(String file, String text) throws IOException {
    Files.createDirectories(root.resolve(file).getParent());
    return Javac.source(Files.writeString(root.resolve(file), text));
  }
}
