package dev.asynclint.witness;

import static com.google.common.truth.Truth.assertThat;

import dev.asynclint.fixtures.support.PriceClient;
import dev.asynclint.fixtures.support.PriceTable;
import dev.asynclint.plugin.Javac;
import dev.asynclint.plugin.Marks;
import dev.asynclint.runtime.OperatorSettings;
import dev.asynclint.runtime.OperatorSettings.Mode;
import dev.asynclint.runtime.testkit.AsyncTestKit;
import dev.asynclint.runtime.testkit.Backend;
import dev.asynclint.runtime.testkit.Run;
import dev.asynclint.runtime.testkit.Scenario;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import javax.tools.JavaFileObject;
import org.apache.flink.streaming.api.functions.async.AsyncFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * The proof of one rule's harm. A subclass is named after the rule, and gives a fixture that the
 * rule flags and its fixed twin. Both are linted, run on the reference operator, and run on Flink.
 */
abstract class Witness {
  static final List<String> SKUS = List.of("tea", "milk", "jam", "oats", "rice", "salt");

  /** The third product, with which each witness has its trouble. */
  static final String TROUBLED = "jam";

  private static final long TIMEOUT_MILLIS = 1_000;

  /** What goes wrong with the request for the troubled product. */
  enum Trouble {
    NONE(Scenario.SLOW),
    NOT_SOLD(Scenario.SLOW),
    FAILS(Scenario.FAILING),
    NO_ANSWER(Scenario.SILENT);

    final Scenario scenario;

    Trouble(Scenario scenario) {
      this.scenario = scenario;
    }

    String priceOf(String sku) {
      return this == NOT_SOLD && sku.equals(TROUBLED) ? "" : sku.length() + ".99";
    }
  }

  /** The shop's two ways in. */
  record Clients(PriceClient nonBlocking, PriceTable jdbc) {}

  /**
   * What a run showed, on either operator.
   *
   * @param failure the exception that failed the job and its causes, as text; empty if none did
   */
  record Outcome(List<String> outputs, String failure, int mostRequestsInFlight) {}

  abstract AsyncFunction<String, String> faulty(Clients clients);

  abstract AsyncFunction<String, String> fixed(Clients clients);

  abstract void assertHarm(Outcome faulty);

  Trouble trouble() {
    return Trouble.NONE;
  }

  /** What the fixed function emits for the troubled product. */
  String fixedOutput() {
    return TROUBLED + ": 3.99";
  }

  /** How many requests the faulty function can have in flight; the real shop waits for so many. */
  int faultyConcurrency() {
    return SKUS.size();
  }

  final String rule() {
    return getClass().getSimpleName().replace("WitnessTest", "");
  }

  @Test
  void theFaultyFixtureIsFlaggedAndTheFixedOneIsNot() throws IOException {
    assertThat(rulesBrokenBy(sourceOf(this::faulty))).containsExactly(rule());
    assertThat(rulesBrokenBy(sourceOf(this::fixed))).isEmpty();
  }

  @ParameterizedTest
  @EnumSource(Mode.class)
  void onTheReferenceOperator(Mode mode) throws SQLException {
    assertHarm(outcome(simulate(this::faulty, mode)));

    Run<String> fixed = simulate(this::fixed, mode);
    assertClean(outcome(fixed), mode);
    assertThat(fixed.problems()).isEmpty();
  }

  @ParameterizedTest
  @EnumSource(Mode.class)
  void onFlink(Mode mode) throws Exception {
    assertHarm(MiniClusterJob.run(this::faulty, mode, trouble(), faultyConcurrency()));
    assertClean(MiniClusterJob.run(this::fixed, mode, trouble(), SKUS.size()), mode);
  }

  @Test
  void thePageIsCurrent() throws Exception {
    String timeline =
        Timeline.of(
            SKUS, simulate(this::faulty, Mode.ORDERED), simulate(this::fixed, Mode.ORDERED));

    new RulePage(rule()).assertShows(sourceOf(this::faulty), sourceOf(this::fixed), timeline);
  }

  /** Every record is delivered, and all requests were in flight together. */
  private void assertClean(Outcome fixed, Mode mode) {
    assertThat(fixed.failure()).isEmpty();
    assertThat(fixed.mostRequestsInFlight()).isEqualTo(SKUS.size());
    var outputs = assertThat(fixed.outputs()).containsExactlyElementsIn(outputsWith(fixedOutput()));
    if (mode == Mode.ORDERED) {
      outputs.inOrder();
    }
  }

  static List<String> outputsWith(String troubled) {
    return SKUS.stream()
        .map(sku -> sku.equals(TROUBLED) ? troubled : sku + ": " + Trouble.NONE.priceOf(sku))
        .toList();
  }

  static String describe(Throwable failure) {
    return failure == null ? "" : failure + "\n" + describe(failure.getCause());
  }

  private Run<String> simulate(Function<Clients, AsyncFunction<String, String>> fixture, Mode mode)
      throws SQLException {
    Backend<String, String> shop = Backend.answering(trouble()::priceOf);
    try (Database database = new Database(shop::callBlocking)) {
      return AsyncTestKit.of(fixture.apply(new Clients(shop::call, database.table())), SKUS)
          .against(shop)
          .settings(OperatorSettings.ordered(TIMEOUT_MILLIS, TimeUnit.MILLISECONDS))
          // Patience is spent in full only on a record that is really left open.
          .patience(trouble() == Trouble.NONE ? Duration.ofSeconds(30) : Duration.ofSeconds(1))
          .run(mode, trouble().scenario);
    }
  }

  private static Outcome outcome(Run<String> run) {
    return new Outcome(run.outputs(), describe(run.failure()), run.mostRequestsInFlight());
  }

  private static Path sourceOf(Function<Clients, AsyncFunction<String, String>> fixture) {
    return Path.of(
        "src/test/java",
        fixture.apply(new Clients(null, null)).getClass().getName().replace('.', '/') + ".java");
  }

  private static List<String> rulesBrokenBy(Path fixture) throws IOException {
    Set<Path> files = new LinkedHashSet<>(Marks.filesUnder(Marks.FIXTURES.resolve("support")));
    files.add(fixture);
    List<JavaFileObject> sources = files.stream().map(Javac::source).toList();
    return new Javac().check(sources).stream().map(Javac.Report::rule).toList();
  }
}
