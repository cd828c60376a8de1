package dev.asynclint.witness;

import static com.google.common.truth.Truth.assertThat;

import dev.asynclint.fixtures.failureignored.SuccessOnlyPrices;
import dev.asynclint.fixtures.futurejoin.JoinedPrices;
import dev.asynclint.fixtures.lifecyclenotcalled.OpenWithNoContext;
import dev.asynclint.fixtures.missingtimeout.PricesWithoutTimeout;
import dev.asynclint.fixtures.nonserializablefield.PoolInAField;
import dev.asynclint.fixtures.nullresult.NullForNoPrice;
import dev.asynclint.fixtures.resourcenotclosed.PoolLeftRunning;
import dev.asynclint.fixtures.resourceperrecord.PoolForEachRecord;
import dev.asynclint.fixtures.resultcompletedtwice.PricesInTwoParts;
import dev.asynclint.fixtures.resultreused.PricesInOneList;
import dev.asynclint.fixtures.support.Workers;
import dev.asynclint.fixtures.transientinitializer.CountSetTooEarly;
import dev.asynclint.plugin.Javac;
import dev.asynclint.plugin.Marks;
import dev.asynclint.plugin.Scans;
import dev.asynclint.runtime.OperatorSettings.Mode;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.apache.flink.streaming.api.functions.async.AsyncFunction;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The witnesses' faulty fixtures, as the fixes leave them, on the reference operator. */
class FixedAutomaticallyTest {
  private static final String PACKAGE = "dev.asynclint.mended";
  private static final List<Class<?>> FIXTURES =
      List.of(
          SuccessOnlyPrices.class,
          JoinedPrices.class,
          OpenWithNoContext.class,
          PricesWithoutTimeout.class,
          PoolInAField.class,
          NullForNoPrice.class,
          PoolLeftRunning.class,
          PoolForEachRecord.class,
          PricesInTwoParts.class,
          PricesInOneList.class,
          CountSetTooEarly.class);

  private static URLClassLoader mended;

  @BeforeAll
  static void fixAndCompile(@TempDir Path sources, @TempDir Path classes) throws IOException {
    for (Path support : Marks.filesUnder(Marks.FIXTURES.resolve("support"))) {
      Files.copy(support, sources.resolve(support.getFileName()));
    }
    for (Class<?> fixture : FIXTURES) {
      Path source = Witness.sourceOf(fixture);
      Files.writeString(
          sources.resolve(source.getFileName()),
          Files.readString(source).replace(fixture.getPackageName(), PACKAGE));
    }
    assertThat(Scans.fix(sources.toRealPath(), true)).hasSize(FIXTURES.size());
    new Javac().compileTo(classes, Marks.filesUnder(sources).stream().map(Javac::source).toList());
    mended =
        new URLClassLoader(
            new URL[] {classes.toUri().toURL()}, FixedAutomaticallyTest.class.getClassLoader());
    Thread.currentThread().setContextClassLoader(mended);
  }

  @AfterAll
  static void release() throws IOException {
    Thread.currentThread().setContextClassLoader(mended.getParent());
    mended.close();
  }

  @Test
  void theFailureReachesTheJob() throws SQLException {
    assertThat(run(new AsyncFailureIgnoredWitnessTest()).failure())
        .contains("The backend failed the request for jam");
  }

  @Test
  void allRequestsAreInFlightTogether() throws SQLException {
    ShopWitness witness = new AsyncFutureJoinWitnessTest();
    witness.assertClean(run(witness), Mode.ORDERED);
  }

  @Test
  void aLateRecordFailsTheJobOnPurpose() throws SQLException {
    assertThat(run(new AsyncMissingTimeoutWitnessTest()).failure())
        .contains("The request timed out");
  }

  @Test
  void bothOutputsAreEmitted() throws SQLException {
    ShopWitness witness = new AsyncResultCompletedTwiceWitnessTest();
    witness.assertClean(run(witness), Mode.ORDERED);
  }

  @Test
  void aMissFailsTheJobAndSaysWhy() throws SQLException {
    assertThat(run(new AsyncNullResultWitnessTest()).failure())
        .contains("No result for the record");
  }

  @Test
  void eachRecordKeepsItsOwnOutput() throws SQLException {
    ShopWitness shop = new AsyncResultReusedWitnessTest();
    assertThat(
            shop.simulate(clients -> new PricesInOneList(clients.nonBlocking()), Mode.ORDERED)
                .outputs())
        .isNotEqualTo(shop.fixedOutputs());
    assertThat(
            shop.simulate(
                    clients -> make(PricesInOneList.class, clients.nonBlocking()), Mode.ORDERED)
                .outputs())
        .isEqualTo(shop.fixedOutputs());
  }

  @ParameterizedTest
  @ValueSource(classes = {OpenWithNoContext.class, PoolInAField.class, CountSetTooEarly.class})
  void theFieldIsThereOnTheTask(Class<?> fixture) throws Exception {
    assertThat(ThreadsWitness.runTask(make(fixture))).hasSize(ShopWitness.SKUS.size());
  }

  @ParameterizedTest
  @ValueSource(classes = {PoolLeftRunning.class, PoolForEachRecord.class})
  void onePoolIsMadeAndNoThreadIsLeft(Class<?> fixture) throws InterruptedException {
    Workers.MADE.clear();
    ThreadsWitness.runTask(make(fixture));
    assertThat(Workers.MADE).hasSize(2);
    assertThat(ThreadsWitness.threadsLeft()).isEqualTo(0);
  }

  private static ShopWitness.Outcome run(ShopWitness witness) throws SQLException {
    return ShopWitness.outcome(
        witness.simulate(
            clients -> make(witness.faultyFixture(), clients.nonBlocking()), Mode.ORDERED));
  }

  @SuppressWarnings("unchecked")
  private static AsyncFunction<String, String> make(Class<?> fixture, Object... arguments) {
    try {
      return (AsyncFunction<String, String>)
          mended
              .loadClass(PACKAGE + "." + fixture.getSimpleName())
              .getConstructors()[0]
              .newInstance(arguments);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(fixture.getName(), e);
    }
  }
}
