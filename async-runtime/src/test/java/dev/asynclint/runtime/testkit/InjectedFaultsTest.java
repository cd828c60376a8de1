package dev.asynclint.runtime.testkit;

import static com.google.common.truth.Truth.assertThat;
import static dev.asynclint.runtime.testkit.AsyncTestKitTest.complaint;
import static dev.asynclint.runtime.testkit.AsyncTestKitTest.forward;

import dev.asynclint.runtime.Clock;
import dev.asynclint.runtime.OperatorSettings.Mode;
import dev.asynclint.runtime.testkit.AsyncTestKitTest.Body;
import dev.asynclint.runtime.testkit.AsyncTestKitTest.Lookup;
import dev.asynclint.runtime.testkit.Problem.Kind;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.streaming.api.functions.async.ResultFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A fault reaches a request that is really made, or the kit says why it did not. */
@SuppressWarnings("FutureReturnValueIgnored")
class InjectedFaultsTest {
  private static final List<String> SKUS = List.of("tea", "milk", "jam");
  private static final Map<String, String> STATIC_CACHE = new ConcurrentHashMap<>();

  private static final Body CORRECT =
      (prices, pool, sku, result) -> forward(prices.call(sku), result);
  private static final Body ASKS_NOBODY =
      (prices, pool, sku, result) -> result.complete(List.of(sku));
  private static final Body CACHES_AND_LOSES_FAILURES =
      (prices, pool, sku, result) -> forwardSuccess(cached(prices, sku), result);

  private final Backend<String, String> shop = Backend.answering(sku -> sku);
  private final Backend<String, String> other = Backend.answering(sku -> sku);

  @BeforeEach
  void emptyTheCache() {
    STATIC_CACHE.clear();
  }

  @Test
  void aStaticCacheThatAbsorbsTheRequestsIsNamed() {
    assertThat(complaint(kit(CACHES_AND_LOSES_FAILURES)))
        .startsWith(
            """
            The async function was not put to the test:
            - NO_FAULT_INJECTED: the function called a backend in an earlier run, but not in this one. \
            If a static cache holds the answers, clear it with AsyncTestKit.beforeEachRun
              in: slow response, unordered; failing response, ordered;""");
  }

  @Test
  void withTheCacheClearedTheVerdictIsOnTheFunction() {
    Body correct = (prices, pool, sku, result) -> forward(cached(prices, sku), result);

    String complaint = complaint(kit(CACHES_AND_LOSES_FAILURES).beforeEachRun(STATIC_CACHE::clear));
    assertThat(complaint).contains("FAILURE_LOST: record 3 (jam)");
    assertThat(complaint).doesNotContain("NO_FAULT_INJECTED");
    assertEachFaultWasMet(kit(correct).beforeEachRun(STATIC_CACHE::clear).verify());
  }

  @Test
  void aStaticCacheInFrontOfOneBackendIsNamed() {
    Backend<String, String> rates = other;
    Body body =
        (prices, pool, sku, result) ->
            forward(cached(rates, sku).thenCompose(prices::call), result);

    assertThat(complaint(kit(body).against(shop, rates)))
        .contains("called backend 2 in an earlier run, but not in this one");
  }

  @Test
  void aStaticCacheInFrontOfOneStepIsNamed() {
    Body body =
        (prices, pool, sku, result) ->
            cached(prices, "id of " + sku).thenAccept(id -> forward(prices.call(sku), result));

    assertThat(complaint(kit(body))).contains("made some requests only in its first run");
  }

  @Test
  void aFaultThatIsMovedAndThenAbsorbedIsNamed() {
    Body body =
        (prices, pool, sku, result) ->
            forward(
                sku.equals("tea") ? cached(prices, sku) : CompletableFuture.completedFuture(sku),
                result);

    assertThat(kit(body).run(Mode.ORDERED, Scenario.FAILING).problems().toString())
        .contains("in an earlier run, but not in this one");
  }

  @Test
  void aMissingBackendIsNamedAndCanBeAllowed() {
    AsyncTestKit<String, String> kit = AsyncTestKit.of(new Lookup(shop, ASKS_NOBODY), SKUS);

    assertThat(complaint(kit))
        .containsMatch("NO_FAULT_INJECTED: no backend was given.*AsyncTestKit.against");
    assertThat(kit.allowing(Kind.NO_FAULT_INJECTED).verify().get(0).outputs()).isEqualTo(SKUS);
  }

  @ParameterizedTest
  @EnumSource(Scenario.class)
  void oneRunReportsItToo(Scenario scenario) {
    assertThat(kit(ASKS_NOBODY).against().run(Mode.ORDERED, scenario).problems().toString())
        .startsWith("[NO_FAULT_INJECTED: no backend was given");
    assertThat(kit(ASKS_NOBODY).run(Mode.ORDERED, scenario).problems().toString())
        .startsWith("[NO_FAULT_INJECTED: the function never called a backend");
  }

  @Test
  void aBackendThatIsNeverCalledIsNamedAndCanBeAllowed() {
    assertThat(complaint(kit(ASKS_NOBODY))).contains("never called a backend");
    assertThat(complaint(kit(CORRECT).against(shop, other))).contains("never called backend 2");
    assertThat(kit(ASKS_NOBODY).allowing(Kind.NO_FAULT_INJECTED).verify()).hasSize(8);
  }

  @Test
  void allowingAnEarlyFailureDoesNotAllowAnEmptyTest() {
    Body throwing =
        (prices, pool, sku, result) -> {
          throw new IllegalStateException("not connected");
        };

    assertThat(complaint(kit(throwing).allowing(Kind.JOB_FAILED)))
        .contains("the job failed or hung before the function called a backend");
  }

  @Test
  void anAnswerThatFailsTheJobBeforeAnyTimeoutIsNamed() {
    Backend<String, String> closed =
        Backend.answering(
            sku -> {
              throw new IllegalStateException("closed");
            });

    assertThat(complaint(AsyncTestKit.of(new Lookup(closed, CORRECT), SKUS).against(closed)))
        .containsMatch("failed the job before any timeout.*\n  in: late response, ordered");
  }

  static class LogsInFirst extends Lookup {
    private final Backend<String, String> logins;

    LogsInFirst(Backend<String, String> logins, Backend<String, String> prices, Body body) {
      super(prices, body);
      this.logins = logins;
    }

    @Override
    public void open(OpenContext context) {
      super.open(context);
      logins.callBlocking("token");
    }
  }

  @Test
  void aBackendForOpenNeedsNoFaultButProvesNothingAlone() {
    assertEachFaultWasMet(
        AsyncTestKit.of(new LogsInFirst(other, shop, CORRECT), SKUS).against(shop, other).verify());
    assertThat(
            complaint(
                AsyncTestKit.of(new LogsInFirst(other, shop, ASKS_NOBODY), SKUS).against(other)))
        .contains("only while it opened or closed");
  }

  static class SharesRequests extends Lookup {
    private final Backend<String, String> prices;
    private final Map<String, CompletableFuture<String>> replies = new HashMap<>();

    SharesRequests(Backend<String, String> prices) {
      super(prices, CORRECT);
      this.prices = prices;
    }

    @Override
    public void asyncInvoke(String sku, ResultFuture<String> result) {
      forward(replies.computeIfAbsent(sku, prices::call), result);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"tea tea tea", "tea milk tea milk", "tea milk jam oats tea"})
  void anInstanceCacheWithRepeatedKeysPasses(String skus) {
    assertEachFaultWasMet(
        AsyncTestKit.of(new SharesRequests(shop), List.of(skus.split(" ", -1)))
            .against(shop)
            .verify());
  }

  @ParameterizedTest
  @ValueSource(strings = {"1", "2", "10", "12"})
  void theFirstRequestsAndTheLastEachMeetAFault(String careless) {
    Body body =
        (prices, pool, sku, result) -> {
          if (sku.equals(careless)) {
            forwardSuccess(prices.call(sku), result);
          } else {
            forward(prices.call(sku), result);
          }
        };
    List<String> skus = IntStream.rangeClosed(1, 12).mapToObj(String::valueOf).toList();

    assertThat(complaint(kit(new Lookup(shop, body), skus)))
        .contains("FAILURE_LOST: record " + careless + " ");
  }

  @Test
  void aFallbackForFailuresMeetsFaultsToo() {
    Backend<String, String> spare = other;
    Body correct =
        (prices, pool, sku, result) ->
            forward(prices.call(sku).exceptionallyCompose(error -> spare.call(sku)), result);
    Body careless =
        (prices, pool, sku, result) ->
            forwardSuccess(prices.call(sku).exceptionallyCompose(error -> spare.call(sku)), result);

    assertEachFaultWasMet(kit(correct).against(spare, shop).verify());
    assertThat(complaint(kit(careless).against(spare, shop)))
        .containsMatch("FAILURE_LOST.*\n.*request 1 to backend 1 after a failing one");
  }

  static class AsksAgainOnTimeout extends Lookup {
    private final Backend<String, String> spare;

    AsksAgainOnTimeout(Backend<String, String> prices, Backend<String, String> spare) {
      super(prices, CORRECT);
      this.spare = spare;
    }

    @Override
    public void timeout(String sku, ResultFuture<String> result) {
      forward(spare.call(sku), result);
    }
  }

  @Test
  void aRequestFromTimeoutCanHangTheJob() {
    String complaint =
        complaint(kit(new AsksAgainOnTimeout(shop, other), SKUS).against(shop, other));

    assertThat(complaint)
        .containsMatch(
            "for ever.*\n  in: silent response, ordered, request 1 to backend 2 after a silent one");
    assertThat(complaint).doesNotContain("FAILURE_LOST");
  }

  private static void assertEachFaultWasMet(List<Run<String>> runs) {
    assertThat(
            runs.stream()
                .filter(
                    run ->
                        run.requests().stream()
                                .anyMatch(
                                    request ->
                                        request.failed() || request.answeredNanos() == Clock.NEVER)
                            || run.outputs().contains("late"))
                .map(Run::scenario)
                .distinct()
                .toList())
        .containsExactly(Scenario.FAILING, Scenario.LATE, Scenario.SILENT);
  }

  private static CompletableFuture<String> cached(Backend<String, String> backend, String key) {
    String known = STATIC_CACHE.get(key);
    return known != null
        ? CompletableFuture.completedFuture(known)
        : backend
            .call(key)
            .thenApply(answer -> STATIC_CACHE.computeIfAbsent(key, unused -> answer));
  }

  private static void forwardSuccess(CompletableFuture<String> reply, ResultFuture<String> result) {
    reply.thenAccept(price -> result.complete(List.of(price)));
  }

  private AsyncTestKit<String, String> kit(Body body) {
    return kit(new Lookup(shop, body), SKUS);
  }

  private AsyncTestKit<String, String> kit(Lookup function, List<String> skus) {
    return AsyncTestKit.of(function, skus).against(shop).patience(Duration.ofMillis(200));
  }
}
