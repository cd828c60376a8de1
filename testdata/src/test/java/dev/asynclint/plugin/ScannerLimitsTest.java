package dev.asynclint.plugin;

import static com.google.common.truth.Truth.assertThat;

import dev.asynclint.scanner.Diagnostic;
import dev.asynclint.scanner.Scan;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What happens on either side of the limits that the architecture page states. */
class ScannerLimitsTest {
  private static final String DONE = "result.complete(List.of());";

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"48, error", "49, warning"})
  void aMethodKeepsItsArgumentsForSoManyFrames(int callers, String level) throws IOException {
    String pause =
        "void pause(int n) throws Exception { if (n == %d) { Thread.sleep(n); } }"
            .formatted(callers - 1);

    assertThat(verdicts(repeat(callers, i -> "pause(" + i + ");") + DONE, pause))
        .containsExactly(level + ": AsyncBlockingCall");
  }

  @ParameterizedTest
  @CsvSource({"6, error", "7, warning"})
  void andForFewerAwayFromTheResult(int callers, String level) throws IOException {
    String pause =
        "void all() throws Exception { %s } void pause(int n) throws Exception { switch (n) { case %d: Thread.sleep(n); } }"
            .formatted(repeat(callers, i -> "pause(" + i + ");"), callers - 1);

    assertThat(verdicts("all();" + DONE, pause)).containsExactly(level + ": AsyncBlockingCall");
  }

  @Test
  void aLambdaThatSeesTheResultGetsTheLargerShare() throws IOException {
    String pause = "void pause(int n) { if (n > 100) { jedis.ping(); } } Jedis jedis;";

    assertThat(
            verdicts(
                "Runnable all = () -> {"
                    + repeat(20, i -> "pause(" + i + ");")
                    + "}; all.run();"
                    + DONE,
                pause))
        .isEmpty();
  }

  @Test
  void aWaitBeforeAnyBranchIsSureWhateverWasDropped() throws IOException {
    String pause =
        "void pause(int n) throws Exception { Thread.sleep(n); if (n > 100) { return; } Thread.sleep(n + 1); }";

    assertThat(verdicts(repeat(60, i -> "pause(" + i + ");") + DONE, pause))
        .containsExactly("error: AsyncBlockingCall", "error: AsyncBlockingCall");
  }

  @Test
  void anEarlyReturnRulesOutAWaitHoweverManyCallersThereAre() throws IOException {
    String pause =
        "void pause(int n) throws Exception { if (n < 100) { return; } Thread.sleep(n); }";
    assertThat(verdicts(repeat(60, i -> "pause(" + i + ");") + DONE, pause)).isEmpty();
    assertThat(verdicts(repeat(101, i -> "pause(" + i + ");") + DONE, pause))
        .containsExactly("warning: AsyncBlockingCall");
  }

  @Test
  void booleansAndLambdasAreNeverDropped() throws IOException {
    String run =
        "void run(int n, boolean wanted, Runnable task) { if (wanted) { task.run(); } } Jedis jedis;";
    String calls = repeat(60, i -> "run(" + i + ", true, () -> {});");

    assertThat(verdicts(calls + "run(60, false, () -> jedis.ping());" + DONE, run)).isEmpty();
    assertThat(verdicts(calls + "run(60, true, () -> jedis.ping());" + DONE, run))
        .containsExactly("warning: AsyncBlockingCall");
  }

  @Test
  void aStringDecidesABranch() throws IOException {
    String load =
        "void load(String from) { switch (from) { case \"redis\": jedis.ping(); break; default: } } Jedis jedis;";

    assertThat(verdicts("load(\"memory\");" + DONE, load)).isEmpty();
    assertThat(verdicts("load(\"redis\");" + DONE, load))
        .containsExactly("error: AsyncBlockingCall");
  }

  @Test
  void recursionThatKeepsWrappingItsCallbackOrItsObjectEnds() throws IOException {
    String walk =
        """
        Jedis jedis;
        void walk(Runnable next, Link last) { if (next.hashCode() == 0) { next.run(); last.visit(); return; } walk(() -> next.run(), new Link(last)); }
        class Link { Link(Link before) {} void visit() { jedis.ping(); } }
        """;

    assertThat(verdicts("walk(() -> {}, new Link(null));" + DONE, walk))
        .containsExactly("error: AsyncBlockingCall");
  }

  @ParameterizedTest
  @CsvSource({"9, 1", "32, 1", "33, 0"})
  void aChoiceAmongManyImplementationsSaysNothing(int classes, int findings) throws IOException {
    for (int i = 0; i < classes; i++) {
      write(
          "Store" + i,
          "class Store%d implements Store { Jedis jedis; public void load() { jedis.ping(); } }"
              .formatted(i));
    }
    write("Store", "interface Store { void load(); }");

    assertThat(verdicts("store.load();" + DONE, "Store store;")).hasSize(findings);
  }

  @ParameterizedTest
  @CsvSource({"2, 0, 1", "1, 1, 1", "3, 0, 0", "2, 1, 0"})
  void norDoesOneAmongManyLambdas(int lambdas, int anonymous, int findings) throws IOException {
    write(
        "Store",
        "interface Store { void load(); default void reload() {} Jedis JEDIS = new Jedis();"
            + repeat(lambdas, i -> "Store LAMBDA" + i + " = () -> JEDIS.ping();")
            + repeat(anonymous, i -> "Store OBJECT = new Store() { public void load() {} };")
            + "}");

    assertThat(verdicts("store.load();" + DONE, "Store store;")).hasSize(findings);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "lend(() -> jedis.ping()); | 0",
        "lendOn(() -> jedis.ping()); | 0",
        "lend(new Store() { public void load() { jedis.ping(); } }); | 0",
        "keep(() -> jedis.ping()); | 1",
        "keepOn(() -> jedis.ping()); lend(null); | 1",
        "lend(new Other()); keep(new Store() { public void load() { jedis.ping(); } }); | 1"
      })
  void aLambdaThatIsOnlyLentIsNoFieldsValue(String use, int findings) throws IOException {
    write(
        "Store",
        "interface Store { void load(); } class Other implements Store { public void load() {} } class Setup { Jedis jedis; static Store kept;"
            + " void lend(Store s) { s.load(); } void lendOn(Store s) { lend(s); } void keep(Store s) { kept = s; } void keepOn(Store s) { keep(s); } void run() {"
            + use
            + "} }");

    assertThat(verdicts("store.load();" + DONE, "Store store;")).hasSize(findings);
  }

  @Test
  void manyIndependentBranchesKeepTheOneThatMatters() throws IOException {
    String code =
        "boolean done = false; if (key.isEmpty()) {"
            + DONE
            + " done = true; }"
            + repeat(
                12,
                i ->
                    "String v%d = null; if (key.contains(\"%1$d\")) { v%1$d = \"\"; }"
                        .formatted(i));

    assertThat(verdicts(code + "if (!done) {" + DONE + "}", "")).isEmpty();
    assertThat(verdicts(code + "if (done) {" + DONE + "}", ""))
        .containsExactly("error: AsyncResultNotCompleted", "warning: AsyncResultCompletedTwice");
  }

  @Test
  void aHelperThatIsPassedManySetsOfFactsKeepsItsGap() throws IOException {
    String helper =
        "void answer(String key, ResultFuture<String> result) { if (key.length() != 19) {"
            + DONE
            + "} }";
    String calls =
        repeat(20, i -> "if (key.length() == %d) { answer(key, result); return; }".formatted(i));

    assertThat(verdicts(calls + DONE, helper)).containsExactly("error: AsyncResultNotCompleted");
  }

  @Test
  void aliasesOfAliasesStaySmall() throws IOException {
    String aliases =
        "int h0 = key.length();"
            + repeat(40, i -> "int h%d = Math.max(h%d, Math.abs(h%2$d));".formatted(i + 1, i));

    assertThat(verdicts(aliases + "if (h40 > 0) {" + DONE + "}", ""))
        .containsExactly("error: AsyncResultNotCompleted");
  }

  @Test
  void finallyBlocksNestEightDeepHoweverManyFollowEachOther() throws IOException {
    // The innermost finally is empty, and does not count.
    IntFunction<String> nested =
        depth -> "try { key.trim(); } finally {".repeat(depth) + "}".repeat(depth);

    assertThat(scan(nested.apply(9) + nested.apply(1).repeat(10) + DONE, "").unchecked()).isEmpty();
    assertThat(scan(nested.apply(10) + DONE, "").unchecked().get(0).reason())
        .isEqualTo("its finally blocks are nested more than 8 deep");
  }

  @Test
  void aLongChainOfElseIfsIsFollowed() throws IOException {
    String chain = repeat(1_100, i -> "if (key.length() == " + i + ") {} else");

    assertThat(verdicts(chain + "{" + DONE + "}", "")).contains("error: AsyncResultNotCompleted");
  }

  @Test
  void aLongChainIsShownInBrief() throws IOException {
    String helpers =
        repeat(19, i -> "void h%d() throws Exception { h%d(); }".formatted(i, i + 1))
            + "void h19() throws Exception { Thread.sleep(1); }";
    List<String> lines = scan("h0();" + DONE, helpers).diagnostics().get(0).explanation();

    assertThat(lines.subList(5, 8).stream().map(line -> line.replaceFirst(" \\(.*", "")).toList())
        .containsExactly("Job.h4", "... 10 more calls", "Job.h15")
        .inOrder();
  }

  private List<String> verdicts(String statements, String members) throws IOException {
    Scan scan = scan(statements, members);
    assertThat(scan.unchecked()).isEmpty();
    return scan.diagnostics().stream()
        .map((Diagnostic each) -> each.level().spelling() + ": " + each.rule())
        .toList();
  }

  private Scan scan(String statements, String members) throws IOException {
    Files.writeString(
        folder.resolve("Job.java"), Snippets.function(statements, members).getCharContent(true));
    return Scans.of(folder.toRealPath());
  }

  private void write(String name, String text) throws IOException {
    Files.writeString(
        folder.resolve(name + ".java"),
        Snippets.file("com.shop." + name, text).getCharContent(true));
  }

  private static String repeat(int times, IntFunction<String> text) {
    return IntStream.range(0, times).mapToObj(text).collect(Collectors.joining("\n"));
  }
}
