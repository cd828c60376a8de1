package dev.asynclint.plugin;

import static com.google.common.truth.Truth.assertThat;

import dev.asynclint.Finding;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which field a leak is blamed on, and where its release can go. */
class ReleaseFixesTest {
  private static final String RULE = "AsyncResourceNotClosed";
  private static final String BASE =
      "abstract class Base extends RichAsyncFunction<String, String> { "
          + Snippets.TIMEOUT
          + " public void asyncInvoke(String k, ResultFuture<String> r) { r.complete(Arrays.asList(k)); } %s }\n";
  private static final String POOL =
      "transient ExecutorService pool; public void open(OpenContext c) { pool = Executors.newCachedThreadPool(); }";
  private static final String CLIENT =
      "transient Jedis redis; public void open(OpenContext c) { redis = new Jedis(); }";

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          safe   | unsafe | ;                                                                                   | ;
          safe   | unsafe | ;                                                                                   | int n; public void close() { if (n == 0) { return; } n--; }
          safe   | unsafe | public void close() throws Exception { System.gc(); }                               | ;
          safe   | unsafe | public abstract void close() throws Exception;                                      | public void close() {}
          ''     | ''     | public final void close() {}                                                        | ;
          ''     | ''     | public final void close() { end(); } private void end() {}                          | ;
          ''     | ''     | boolean on; public final void close() { if (on) end(); } void end() {}              | ;
          ''     | ''     | public final void close() { end(); } void end() {} void reset() { end(); }          | ;
          safe   | ''     | public final void close() { end(); } protected void end() {}                        | ;
          safe   | unsafe | public final void close() throws Exception { end(); } void end() throws Exception {} | ;
          safe   | unsafe | public final void close() throws Exception { end(); } abstract void end() throws Exception; | void end() throws Exception { System.gc(); }
          unsafe | ''     | public final void close() throws Exception { end(); System.gc(); } void end() throws Exception {} | ;
          """)
  void aReleaseFitsTheInheritedClose(String ofAPool, String ofAClient, String base, String own)
      throws IOException {
    String classes = BASE.formatted(base) + "class Job extends Base { %s " + own + " }";
    assertThat(new Mending(folder, classes.formatted(POOL)).grades(RULE)).isEqualTo(ofAPool);
    assertThat(new Mending(folder, classes.formatted(CLIENT)).grades(RULE)).isEqualTo(ofAClient);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          safe   | unsafe | System.gc(); super.close();
          unsafe | ''     | super.close(); System.gc();
          unsafe | unsafe | try { super.close(); } finally { System.gc(); }
          """)
  void aSubclassMayGoOnAfterTheRelease(String ofAPool, String ofAClient, String close)
      throws IOException {
    String heir =
        "class Job extends Base { public void close() throws Exception { " + close + " } }";
    assertThat(new Mending(folder, BASE.formatted(POOL) + heir).grades(RULE)).isEqualTo(ofAPool);
    assertThat(new Mending(folder, BASE.formatted(CLIENT) + heir).grades(RULE))
        .isEqualTo(ofAClient);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''     | public final void open(OpenContext c) {}
          ''     | public final void close() {}
          unsafe | public final void close() { end(); } protected void end() {}
          """)
  void aFieldMovesOnlyIntoHooksThatCanBeOverridden(String grades, String base) throws IOException {
    String job =
        "class Job extends Base { final ExecutorService pool = Executors.newCachedThreadPool();\n}";
    assertThat(new Mending(folder, BASE.formatted(base) + job).grades("AsyncNonSerializableField"))
        .isEqualTo(grades);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          false | public final void close() {}
          true  | public final void close() { end(); } protected void end() {}
          """)
  void aClassFileTellsThatCloseIsFinal(boolean hasAFix, String close) throws IOException {
    new Javac().compileTo(folder, List.of(Snippets.file("shop.Base", BASE.formatted(close))));
    List<Javac.Report> reports =
        new Javac()
            .withLibrary(folder)
            .check(
                Snippets.file(
                    "shop.Job",
                    "import org.apache.flink.api.common.functions.OpenContext; class Job extends Base { "
                        + POOL
                        + " }"));
    assertThat(Snippets.verdicts(reports)).containsExactly("warning: " + RULE);
    assertThat(reports.get(0).message().contains("fix: release it")).isEqualTo(hasAFix);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          safe   | pool  | call pool.shutdown() | pool = make(); user = new User(pool);
          safe   | pool  | call pool.shutdown() | ExecutorService p = make(); user = new User(p); pool = p;
          safe   | pool  | call pool.shutdown() | pool = make(); owner = new Owner(pool);
          safe   | pool  | call pool.shutdown() | pool = make(); plain = pool;
          safe   | ''    | keep it in a field   | ExecutorService p = Executors.newCachedThreadPool(); user = new User(p);
          ''     | ''    | keep it in a field   | user = new User(null); user.use(make());
          unsafe | owner | call owner.stop()    | owner = new Owner(make());
          ''     | maker | give Maker a method  | maker = new Maker(); user = new User(maker.made);
          ''     | pool  | call pool.shutdown() | pool = make(); shared = new User(pool);
          """)
  void aLeakIsBlamedOnTheFieldInChargeOfIt(String grades, String field, String help, String open)
      throws IOException {
    String classes =
        """
        class User { Executor used; User(Executor e) { used = e; } void use(Executor e) { used = e; } }
        class Owner { final ExecutorService owned; Owner(ExecutorService e) { owned = e; } public void stop() { owned.shutdown(); } }
        class Maker { final ExecutorService made = Executors.newCachedThreadPool(); }
        class Job extends Base {
          static User shared; transient User user; transient Owner owner; transient Maker maker;
          transient ExecutorService pool; transient Executor plain;
          static ExecutorService make() { return Executors.newCachedThreadPool(); }
          public void open(OpenContext c) { %s }
        }
        """;
    Mending job = new Mending(folder, BASE.formatted("") + classes.formatted(open));
    Finding leak = job.finding(RULE).finding();
    assertThat(leak.fact())
        .contains(field.isEmpty() ? "an executor that" : "an executor (in `" + field + "`)");
    assertThat(leak.remedy()).startsWith(help);
    assertThat(job.grades(RULE)).isEqualTo(grades);
  }
}
