package dev.asynclint.cli;

import static com.google.common.truth.Truth.assertThat;
import static dev.asynclint.cli.Workspace.DAO;
import static dev.asynclint.cli.Workspace.LOOKUP;
import static dev.asynclint.cli.Workspace.LOOKUP_TEXT;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Code with a fault in it is checked, or is named with exit code 2. */
class NothingPassesUncheckedTest {
  private static final String ERROR = "error[AsyncBlockingCall]";
  private static final String FLINK = "import org.apache.flink.streaming.api.functions.async.";

  private Workspace project;

  @BeforeEach
  void makeProject(@TempDir Path folder) throws IOException {
    project = new Workspace(folder);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "A.scala | " + FLINK + "_~class A extends RichAsyncFunction[String, String] {}",
        "A.scala | import shop._~class A extends Lookup {}",
        "A.scala | import org.apache.flink._~val s = AsyncDataStream.orderedWait(in, 1, SECONDS) { (k, r) => () }",
        "A.kt | " + FLINK + "*~class A : AsyncFunction<String, String> {}",
        "A.kt | import shop.Lookup~class A : Lookup() {}",
        "A.kt | import com.corp.Base~class A : Base() { override fun asyncInvoke(k: String, r: Out) {} }",
        "A.groovy | " + FLINK + "*~class A extends RichAsyncFunction<String, String> {}",
        "a.py | from pyflink.datastream import AsyncFunction~class A(AsyncFunction): pass",
        "a.py | from shop import Base~class A(Base): async def async_invoke(self, k): pass",
        "a.py | from pyflink.table.udf import udf~f = udf(a, result_type=T)~async def a(k): return k",
        "A.scala | import org.apache.flink._~def look(k: String, r: ResultFuture[String]) = ()",
        "A.scala | import org.apache.flink._~val f: AsyncFunction[String, String] = (k, r) => ()",
        "A.kt | import org.apache.flink.*~val f: AsyncFunction<A, A> = AsyncFunction { k, r -> }",
        "A.scala | import org.apache.flink._~def wire(f: AsyncFunction[A, A] = (k, r) => ()) = f",
        "src/main/resources/a.py | import pyflink~class A(AsyncFunction): pass",
        "a.py | from pyflink.table.udf import udf~@udf(result_type=T)~async def a(k): return k"
      })
  void aFunctionInAnotherLanguageIsNamedUntilItIsExcluded(String name, String text)
      throws IOException {
    project.write("other/" + name, text.replace('~', '\n'));
    Workspace.Outcome outcome = project.check("--fail-on", "never");
    assertThat(outcome.exitCode()).isEqualTo(2);
    assertThat(outcome.err()).contains("other/" + name + ":2: it has an async function in");
    project.write("asynclint.toml", "exclude = ['other']");
    assertThat(project.check("--fail-on", "never").exitCode()).isEqualTo(0);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "A.scala | "
            + FLINK
            + "{~AsyncFunction, ResultFuture}~// asyncInvoke~class A { val s = \"ResultFuture\" }",
        "A.scala | import org.apache.flink._~val s = AsyncDataStream.orderedWait(in.map(k => k), new Lookup, 1, SECONDS)~.reduce((a, b) => a)",
        "A.kt | import com.google.common.util.concurrent.AsyncFunction~class A(val f: Lookup) : AsyncFunction<A, A>",
        "A.scala | import org.apache.flink._~val r = mock[ResultFuture[String]]~new Lookup().asyncInvoke(k, r)",
        "A.scala | import org.apache.flink._~val f: AsyncFunction[String, String] = new Lookup",
        "A.kt | import org.apache.flink.*~fun wire(s: Stream, f: AsyncFunction<A, A>) = s",
        "a.py | import pyflink~'''The job's~AsyncFunction is in Java.'''",
        "A.scala | import org.apache.flink._~import com.google.common.util.concurrent.AsyncFunction~class A extends AsyncFunction[A, A]",
        "src/main/resources/A.scala | import org.apache.flink._~class A extends AsyncFunction[A, A]",
        "a.py | import pyflink # AsyncFunction~async def main(): pass"
      })
  void otherCodeInThoseLanguagesIsLeftAlone(String name, String text) throws IOException {
    project.write("other/" + name, text.replace('~', '\n'));
    assertThat(project.check("--fail-on", "never").exitCode()).isEqualTo(0);
  }

  @ParameterizedTest
  @ValueSource(strings = {"out", "bin", "gen", "target", "build", "generated", "generated-reports"})
  void aModuleOrAPackageMayHaveTheNameOfOutput(String name) throws IOException {
    project.write("job/src/main/java/shop/src/Reader.java", "package shop.src; class Reader {}");
    project.write("job/src/main/java/shop/" + name + "/Lookup.java", LOOKUP_TEXT);
    project.write(name + "/src/main/java/shop/Lookup.java", LOOKUP_TEXT);
    project.write(
        "dao/" + name + "/Lookup.java", LOOKUP_TEXT.replace("shop;", name.replace('-', '_') + ";"));
    project.write("group/settings.gradle", "include '" + name + ":jobs'");
    project.write("group/" + name + "/jobs/src/main/java/shop/Lookup.java", LOOKUP_TEXT);
    assertThat(project.check().err()).contains(": 5 errors.");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "pom.xml | <project/> | build/java | 2 errors",
        "pom.xml | <project/> | target/java | 1 error",
        "build.gradle | '' | target/java | 2 errors",
        "build.gradle | '' | build/java | 1 error",
        "src/main/java/A.java | '' | build/java | 1 error",
        "settings.gradle | project(':a').projectDir = file('build/a') | build/a/src | 2 errors"
      })
  void outputIsOnlyWhereTheModulesOwnToolWrites(
      String buildFile, String text, String sources, String found) throws IOException {
    project.write("more/" + buildFile, text);
    project.write("more/" + sources + "/shop/Lookup.java", LOOKUP_TEXT);
    assertThat(project.check().err()).contains(": " + found + ".");
  }

  @ParameterizedTest
  @CsvSource({
    "pom.xml, build/jobs, build.jobs, 2 errors",
    "pom.xml, target/jobs, target.jobs, 2 errors",
    "build.gradle, build/jobs/eu, build.jobs.eu, 2 errors",
    "pom.xml, target/classes/target/jobs, target.jobs, 1 error",
    "build.gradle, build/generated/jobs, jobs, 1 error"
  })
  void aPackageMayStartWithTheNameOfOutput(
      String buildFile, String folder, String name, String found) throws IOException {
    project.write(
        "more/" + buildFile,
        "<project><build><sourceDirectory>.</sourceDirectory></build></project>");
    project.write("more/" + folder + "/Lookup.java", LOOKUP_TEXT.replace("shop;", name + ";"));
    assertThat(project.check().err()).contains(": " + found + ".");
  }

  @Test
  void aLinkIsBazelsOnlyInItsWorkspace(@TempDir Path elsewhere) throws IOException {
    Files.move(project.root.resolve("job"), project.root.resolve("bazel-jobs"));
    project.moveAndLink("bazel-jobs", elsewhere);
    assertThat(project.check().exitCode()).isEqualTo(1);
    project.write("MODULE.bazel", "");
    assertThat(project.check().exitCode()).isEqualTo(0);
  }

  @ParameterizedTest
  @CsvSource({"rates, 2", "src, 2", "logs, 0"})
  void aLinkToSourcesThatAreGoneIsNamed(String link, int exitCode) throws IOException {
    project.write("pom.xml", "<project><modules><module>rates</module></modules></project>");
    Files.createSymbolicLink(project.root.resolve(link), project.root.resolve("gone"));
    assertThat(project.check("--fail-on", "never").exitCode()).isEqualTo(exitCode);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "pom.xml | <project><modules><module>../job</module></modules></project>",
        "pom.xml | <project><modules><module>../job/pom.xml</module><module>../all</module></modules></project>",
        "pom.xml | <project><modules><module>group</module><!-- <module>../old</module> --></modules></project>",
        "settings.gradle | includeFlat 'dao', 'job'",
        "settings.gradle.kts | project(\":job\").projectDir = file(\"../job\")"
      })
  void aModuleBesideItsAggregatorIsCheckedWithIt(String buildFile, String text) throws IOException {
    project.write("all/" + buildFile, text);
    project.write(
        "all/group/pom.xml", "<project><modules><module>../../job</module></modules></project>");
    assertThat(project.checkOnly("all").exitCode()).isEqualTo(1);
    project.write("all/src/main/java/Main.java", "class Main {}");
    assertThat(project.checkOnly("all").err()).contains(": 1 error.");
    assertThat(project.checkOnly("all", project.root.resolve("job").toString()).err())
        .contains(": 1 error.");
  }

  @Test
  void suchAModuleMayBeAProjectOfItsOwnBeMissingOrBeExcluded() throws IOException {
    Files.delete(project.root.resolve("pom.xml"));
    project.write(
        LOOKUP,
        LOOKUP_TEXT.replace(
            "result.complete(List.of(dao", "Thread.sleep(1); result.complete(List.of(dao"));
    project.write(
        "dao/pom.xml",
        "<project><modules><module>../job</module><module>../gone</module></modules></project>");
    Workspace.Outcome outcome = project.checkOnly("dao");
    assertThat(outcome.exitCode()).isEqualTo(2);
    assertThat(outcome.out()).contains(ERROR);
    assertThat(outcome.err()).contains("gone: the build names this module");
    project.write("dao/asynclint.toml", "exclude = ['../job', '../gone']");
    assertThat(project.checkOnly("dao").exitCode()).isEqualTo(0);
  }

  @Test
  void aHiddenFolderIsReadOnlyIfTheBuildNamesIt() throws IOException {
    project.write(".jobs/src/main/java/shop/Lookup.java", LOOKUP_TEXT);
    assertThat(project.check().err()).contains(": 1 error.");
    project.write("pom.xml", "<project><modules><module>.jobs</module></modules></project>");
    assertThat(project.check().err()).contains(": 2 errors.");
  }

  @Test
  void aLinkedModuleIsCheckedWithItsProject(@TempDir Path elsewhere) throws IOException {
    Files.move(project.root.resolve("job"), elsewhere.resolve("job"));
    Files.createSymbolicLink(project.root.resolve("job"), elsewhere.resolve("job"));
    Files.createSymbolicLink(project.root.resolve("dao/up"), project.root.getParent());
    assertThat(project.check().err()).contains(": 1 error.");
    assertThat(project.checkOnly("job").err()).contains(": 1 error.");
    project.write("asynclint.toml", "exclude = ['job']");
    assertThat(project.check().exitCode()).isEqualTo(0);
  }

  @ParameterizedTest
  @CsvSource({
    "job, job/src/main/java",
    "job, job/src/main/java/shop/Lookup.java",
    "job, dao/../job/./src",
    "job/src, job/src/main",
    "job/src/main/java, job/src/main/java",
    "job/src/main/java/shop/Lookup.java, job/src/main/java/shop/Lookup.java"
  })
  void aPathThroughALinkKeepsItsProjectsHelpersAndBaseline(
      String link, String asked, @TempDir Path elsewhere) throws IOException {
    project.moveAndLink(link, elsewhere);
    assertThat(project.checkOnly(asked).out()).contains(ERROR);
    project.checkOnly(asked, "--update-baseline");
    assertThat(project.check().err()).contains("no findings, besides 1 in the baseline");
  }

  @Test
  void aLinkedModuleMayBeARepositoryOfItsOwn(@TempDir Path elsewhere) throws IOException {
    project.write("job/.git/HEAD", "");
    project.moveAndLink("job", elsewhere);
    assertThat(project.checkOnly("job/src").out()).contains(ERROR);
  }

  @Test
  void aLinkToTheWholeProjectChangesNothing(@TempDir Path elsewhere) throws IOException {
    project.check("--update-baseline");
    Path link = Files.createSymbolicLink(elsewhere.resolve("work"), project.root);
    assertThat(Workspace.run("check", link.resolve("job").toString()).err())
        .contains("no findings, besides 1 in the baseline");
  }

  @Test
  void sourcesThatAreLinkedFromAnotherModuleCountOnceAndForBoth() throws IOException {
    Files.createSymbolicLink(
        project.root.resolve("dao/src/main/java/jobs"), project.root.resolve("job/src/main/java"));
    assertThat(project.check().err()).contains(": 1 error.");
    assertThat(project.checkOnly("dao").err()).contains(": 1 error.");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "java.sql | Connection dao | dao.createStatement().executeQuery(key).getString(1)",
        "java.se | HttpClient dao | dao.send(null, null).toString()",
        "java.base | CountDownLatch dao | String.valueOf(dao.await(1, TimeUnit.DAYS))",
        "shop.store | Dao dao | dao.find(key)",
        "redis.clients.jedis | Jedis dao | dao.get(key)"
      })
  void aModuleImportBringsItsTypes(String module, String field, String call) throws IOException {
    project.write(
        LOOKUP,
        LOOKUP_TEXT
            .replace("import shop.data.Dao", "import module " + module)
            .replace("Dao dao", field)
            .replace("dao.find(key)", call));
    assertThat(project.check().out()).contains("[AsyncBlockingCall]");
  }

  @Test
  void anEnumInAMethodIsFollowed() throws IOException {
    project.write(
        LOOKUP,
        LOOKUP_TEXT.replace(
            "result.complete(List.of(dao.find(key)));",
            """
            enum Size { SMALL, LARGE }
            @Deprecated
            enum Source { DATABASE; String ask(Dao dao) throws Exception { return dao.find(""); } }
            switch (Size.valueOf(key)) {
              case SMALL: result.complete(List.of(Source.DATABASE.ask(dao))); break;
              case LARGE: result.complete(List.of(key));
            }"""));
    Workspace.Outcome outcome = project.check();
    assertThat(outcome.out()).contains(ERROR);
    assertThat(outcome.err()).contains(": 1 error.");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "pom.xml | <project><properties><project.build.sourceEncoding>GBK</project.build.sourceEncoding></properties></project>",
        "job/pom.xml | <project><properties><e>GBK</e></properties><build><plugins><plugin><artifactId>maven-compiler-plugin</artifactId><configuration><encoding>${e}</encoding></configuration></plugin></plugins></build></project>",
        "build.gradle | compileJava.options.encoding = \"GBK\"",
        "build.gradle | compileJava { options.setEncoding(\"GBK\") }",
        "build.gradle | compileJava { options { fork = true; encoding = \"GBK\" } }",
        "pom.xml | <project><properties><encoding>GBK</encoding></properties></project>",
        "job/pom.xml | <project><parent><relativePath>../parent/pom.xml</relativePath></parent></project>",
        "job/pom.xml | <project><parent><relativePath>../parent</relativePath></parent></project>",
        "asynclint.toml | encoding = \"GBK\""
      })
  void namesAreReadAndFixedInTheDeclaredEncoding(String file, String setting) throws IOException {
    project.write(
        "parent/pom.xml",
        "<project><parent><relativePath>../job</relativePath></parent><properties><project.build.sourceEncoding>GBK</project.build.sourceEncoding></properties></project>");
    Charset gbk = Charset.forName("GBK");
    String text =
        LOOKUP_TEXT
            .replace("private Dao dao;", "Dao 查询; java.util.Map<String, String> 缓存;")
            .replace("dao.find", "查询.find")
            .replace("timeout", "unused");
    project.write(LOOKUP, text.getBytes(gbk));
    assertThat(project.check().err())
        .contains("Lookup.java:8: its code is not UTF-8; set `encoding`");
    assertThat(project.check().exitCode()).isEqualTo(2);
    project.write(file, setting);
    assertThat(project.check("--fix", "--unsafe-fixes").out()).contains("查询.find(key)");
    assertThat(Files.readString(project.root.resolve(LOOKUP), gbk))
        .containsMatch("(?s)缓存.*void timeout");
  }

  @ParameterizedTest
  @ValueSource(strings = {"build.sbt", ".git/HEAD"})
  void aPackageFolderKeepsTheHelpersOfOtherModules(String top) throws IOException {
    deletePoms();
    project.write(top, "");
    assertThat(project.checkOnly("job/src/main/java/shop").out()).contains(ERROR);
  }

  @Test
  void withNoBuildAtAllItKeepsThoseOfItsOwnModuleAndTheNearestBaseline() throws IOException {
    deletePoms();
    project.write("job/src/main/java/store/Dao.java", Files.readString(project.root.resolve(DAO)));
    assertThat(project.checkOnly("job/src/main/java/shop").out()).contains(ERROR);
    project.check("--update-baseline");
    assertThat(project.checkOnly("job/src/main/java/shop").exitCode()).isEqualTo(0);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "protected void doInvoke(String k, ResultFuture<String> r) throws Exception { Thread.sleep(1); r.complete(List.of(k)); }",
        "@Override void doInvoke(String k, ResultFuture<String> r) throws Exception { Thread.sleep(1); again(k, r); } void again(String k, ResultFuture<String> r) throws Exception { if (k.isEmpty()) doInvoke(k + 1, r); else r.complete(List.of(k)); }",
        "void doInvoke(String k, ResultFuture<String> r) throws Exception { Thread.sleep(1); again(k, r); } private void again(String k, ResultFuture<String> r) throws Exception { if (k.isEmpty()) doInvoke(k + 1, r); else r.complete(List.of(k)); }",
        "void doInvoke(String k, ResultFuture<String> r) throws Exception { Thread.sleep(1); r.complete(List.of(k)); } public static void main(String[] a) throws Exception { new Heir().doInvoke(a[0], null); }",
        "public void eval(CompletableFuture<String> r, String k) throws Exception { Thread.sleep(1); r.complete(k); }",
        "public CompletableFuture<String> asyncLookup(Row k) throws Exception { Thread.sleep(1); return null; }"
      })
  void theHookOfABaseInAJarIsCheckedAsAGuess(String hook) throws IOException {
    project.write(LOOKUP, heirOfAJar(hook + " public void open(Configuration c) {}"));
    Workspace.Outcome outcome = project.check();
    assertThat(outcome.out()).contains("warning[AsyncBlockingCall]");
    assertThat(outcome.err()).contains("Checked 1 async function in 2 files: 1 warning.");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "int n; protected void onStart(String k, ResultFuture<String> r) { n++; }",
        "protected void onStart(String k, ResultFuture<String> r) { if (r != null) System.out.println(k + r + r.hashCode()); }",
        "org.slf4j.Logger log; protected void onStart(String k, ResultFuture<String> r) { note(r); } private void note(Object o) { log.debug(\"{}\", o); }",
        "boolean fromCache(String k, ResultFuture<String> r) { if (k.isEmpty()) return false; r.complete(List.of(k)); return true; }"
      })
  void aGuessedHookThatOnlyObservesOrHelpsOwesNoResult(String members) throws IOException {
    project.write(LOOKUP, heirOfAJar(members));
    assertThat(project.check().out()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "AsyncResultNotCompleted | void look(String k, ResultFuture<String> r) { if (k.isEmpty()) { return; } r.complete(List.of(k)); }",
        "AsyncResultNotCompleted | void look(String k, ResultFuture<String> r) { if (k.isEmpty()) { return; } end(r); } private void end(ResultFuture<String> r) { r.complete(List.of()); }",
        "AsyncResultNotCompleted | public void timeout(String k, ResultFuture<String> r) { }",
        "AsyncFailureIgnored | java.net.http.HttpClient c; void look(String k, ResultFuture<String> r) { c.sendAsync(null, null).thenAccept(v -> r.complete(List.of(k))); }",
        "AsyncFutureJoin | java.net.http.HttpClient c; void look(String k, ResultFuture<String> r) { Object v = c.sendAsync(null, null).join(); r.complete(List.of(k + v)); }",
        "AsyncBlockingCall | void onStart(String k, ResultFuture<String> r) throws Exception { Thread.sleep(1); }"
      })
  void aGuessedHooksFaultsAreReportedWithNoFixThatCompletes(String rule, String members)
      throws IOException {
    project.write(LOOKUP, heirOfAJar(members).replace("{ ", "{\n").replace("; ", ";\n"));
    assertThat(project.check().out()).contains("warning[" + rule + "]");
    assertThat(project.check("--format", "json").out()).doesNotContain("\"grade\"");
  }

  @Test
  void aMethodThatTheProjectCallsIsNoSuchHook() throws IOException {
    project.write(
        "dao/src/main/java/shop/Heir.java",
        heirOfAJar(
            "void find(String k, ResultFuture<String> r) throws Exception { Thread.sleep(1); }"));
    project.write(
        LOOKUP,
        LOOKUP_TEXT.replace(
            "result.complete(List.of(dao.find(key)))", "new Heir().find(key, result)"));
    assertThat(project.check().err()).contains("Checked 1 async function in");
  }

  @Test
  void aReportThatCannotBeWrittenIsNoCleanResult() throws IOException {
    OutputStream closed = OutputStream.nullOutputStream();
    closed.close();
    java.io.StringWriter err = new java.io.StringWriter();
    String[] args = {"check", project.root.resolve("dao").toString(), "--format", "json"};
    assertThat(Main.run(closed, new PrintWriter(err), args)).isEqualTo(2);
    assertThat(err.toString()).contains("the report could not be written");

    Workspace.Outcome outcome = project.checkOnly("dao", "--output", project.root.toString());
    assertThat(outcome.exitCode()).isEqualTo(2);
    assertThat(outcome.err()).contains("the report could not be written");
  }

  private static String heirOfAJar(String members) {
    return "package shop; import java.util.*; import java.util.concurrent.*; import org.apache.flink.configuration.Configuration; %s*; class Heir extends com.corp.Base { %s }"
        .formatted(FLINK, members);
  }

  private void deletePoms() throws IOException {
    for (String module : List.of(".", "job", "dao")) {
      Files.delete(project.root.resolve(module).resolve("pom.xml"));
    }
  }
}
