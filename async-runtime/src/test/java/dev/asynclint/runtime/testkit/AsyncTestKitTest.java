package dev.asynclint.runtime.testkit;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.asynclint.runtime.OperatorSettings;
import dev.asynclint.runtime.OperatorSettings.Mode;
import dev.asynclint.runtime.table.TableFunctions;
import dev.asynclint.runtime.testkit.Problem.Kind;
import java.io.IOException;
import java.io.Serializable;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.streaming.api.functions.async.AsyncFunction;
import org.apache.flink.streaming.api.functions.async.ResultFuture;
import org.apache.flink.streaming.api.functions.async.RichAsyncFunction;
import org.apache.flink.table.functions.AsyncScalarFunction;
import org.junit.jupiter.api.Test;

@SuppressWarnings("FutureReturnValueIgnored")
class AsyncTestKitTest {
  private static final List<String> SKUS = List.of("tea", "milk", "jam", "oats");

  /** The part of a function that a test varies. */
  interface Body extends Serializable {
    void run(
        Backend<String, String> prices,
        ExecutorService pool,
        String sku,
        ResultFuture<String> result)
        throws Exception;
  }

  static class Lookup extends RichAsyncFunction<String, String> {
    private final Backend<String, String> prices;
    private final Body body;
    transient ExecutorService pool;

    Lookup(Backend<String, String> prices, Body body) {
      this.prices = prices;
      this.body = body;
    }

    @Override
    public void open(OpenContext context) {
      pool = Executors.newFixedThreadPool(2);
    }

    @Override
    public void asyncInvoke(String sku, ResultFuture<String> result) throws Exception {
      body.run(prices, pool, sku, result);
    }

    @Override
    public void timeout(String sku, ResultFuture<String> result) {
      result.complete(List.of("late"));
    }

    @Override
    public void close() {
      pool.shutdownNow();
    }
  }

  private static final Body CORRECT =
      (prices, pool, sku, result) -> forward(prices.call(sku), result);

  private final Backend<String, String> backend =
      Backend.answering(sku -> sku.toUpperCase(Locale.ROOT));

  static void forward(CompletableFuture<String> reply, ResultFuture<String> result) {
    reply.whenComplete(
        (price, error) -> {
          if (error != null) {
            result.completeExceptionally(error);
          } else {
            result.complete(List.of(price));
          }
        });
  }

  @Test
  void aCorrectFunctionPassesEveryScenarioInBothModes() {
    List<Run<String>> runs = kit(CORRECT).verify();

    assertThat(
            runs.stream()
                .map(
                    run ->
                        run.name()
                            + ": "
                            + (run.failure() == null
                                ? run.outputs()
                                : run.failure().getCause().getMessage()))
                .toList())
        .containsExactly(
            "slow response, ordered: [TEA, MILK, JAM, OATS]",
            "slow response, unordered: [MILK, JAM, TEA, OATS]",
            "failing response, ordered: The backend failed the request for jam",
            "failing response, unordered: The backend failed the request for jam",
            "late response, ordered: [TEA, MILK, late, OATS]",
            "late response, unordered: [MILK, TEA, OATS, late]",
            "silent response, ordered: [TEA, MILK, late, OATS]",
            "silent response, unordered: [MILK, TEA, OATS, late]");
    assertThat(runs.get(0).mostRequestsInFlight()).isEqualTo(4);
  }

  @Test
  void workOnTheFunctionsOwnThreadsIsWaitedFor() {
    Body sleepsThenBlocks =
        (prices, pool, sku, result) ->
            forward(
                CompletableFuture.supplyAsync(
                    () -> prices.callBlocking(sku),
                    CompletableFuture.delayedExecutor(20, TimeUnit.MILLISECONDS, pool)),
                result);

    List<Run<String>> runs =
        kit(sleepsThenBlocks)
            .patience(Duration.ofSeconds(30))
            .settings(OperatorSettings.ordered(1, TimeUnit.HOURS))
            .verify();

    assertThat(runs.get(0).outputs()).containsExactly("TEA", "MILK", "JAM", "OATS").inOrder();
    assertThat(runs.get(0).mostRequestsInFlight()).isAtMost(2);
  }

  @Test
  void aRecordThatIsNeverCompletedIsNamed() {
    Body skipsJam =
        (prices, pool, sku, result) -> {
          if (!sku.equals("jam")) {
            forward(prices.call(sku), result);
          }
        };

    assertThat(complaint(impatient(skipsJam)))
        .contains("NEVER_COMPLETED: record 3 (jam) never completed before the timeout");
  }

  @Test
  void aHangEndsWithItsExplanation() {
    Lookup onlyLogs = new EmptyTimeout(backend);

    assertThat(
            complaint(
                AsyncTestKit.of(onlyLogs, SKUS).against(backend).patience(Duration.ofMillis(200))))
        .isEqualTo(
            """
            The async function would misbehave in Flink:
            - NEVER_COMPLETED: record 3 (jam) never completed, and timeout returned without completing the result. \
            Flink would wait for the result for ever, with the job RUNNING.
              in: silent response, ordered; silent response, unordered""");
  }

  static class EmptyTimeout extends Lookup {
    EmptyTimeout(Backend<String, String> prices) {
      super(prices, CORRECT);
    }

    @Override
    public void timeout(String sku, ResultFuture<String> result) {}
  }

  @Test
  void aLostFailureIsNamed() {
    Body successOnly =
        (prices, pool, sku, result) ->
            prices.call(sku).thenAccept(price -> result.complete(List.of(price)));

    assertThat(complaint(impatient(successOnly)))
        .contains("FAILURE_LOST: record 3 (jam) never completed after a request failed");
  }

  @Test
  void aSecondResultIsNamedAndCanBeAllowed() {
    Body twice =
        (prices, pool, sku, result) -> {
          forward(prices.call(sku), result);
          if (sku.equals("tea")) {
            result.complete(List.of("early"));
          }
        };

    assertThat(complaint(kit(twice))).contains("COMPLETED_TWICE: record 1 (tea) completed twice");
    assertThat(kit(twice).allowing(Kind.COMPLETED_TWICE).verify()).hasSize(8);
  }

  @Test
  void aBlockedOperatorThreadIsNamedWithItsLine() {
    Body blocks = (prices, pool, sku, result) -> result.complete(List.of(prices.callBlocking(sku)));
    Body joins = (prices, pool, sku, result) -> result.complete(List.of(prices.call(sku).join()));

    assertThat(complaint(impatient(blocks)))
        .containsMatch(
            "operator thread blocked in Backend.callBlocking at AsyncTestKitTest.java:\\d+, first for record 1");
    assertThat(complaint(impatient(joins)))
        .containsMatch(
            "blocked in CompletableFuture.join at AsyncTestKitTest.java(.|\n)*so Flink would hang.\n  in: silent");
  }

  @Test
  void aCallbackThatWaitsOnTheClientsThreadIsNamed() {
    Body nested =
        (prices, pool, sku, result) ->
            forward(prices.call(sku).thenApply(first -> prices.call(first).join()), result);

    assertThat(kinds(impatient(nested).run(Mode.ORDERED, Scenario.SLOW)))
        .contains(Kind.CLIENT_THREAD_BLOCKED);
  }

  static class ForgetsItsPool extends Lookup {
    static final Queue<ExecutorService> LEAKED = new ConcurrentLinkedQueue<>();

    ForgetsItsPool(Backend<String, String> prices) {
      super(
          prices,
          (backend, pool, sku, result) ->
              forward(backend.call(sku).thenApplyAsync(String::trim, pool), result));
    }

    @Override
    public void close() {
      LEAKED.add(pool);
    }
  }

  @Test
  void threadsLeftAfterCloseAreNamed() {
    Run<String> run =
        AsyncTestKit.of(new ForgetsItsPool(backend), SKUS)
            .against(backend)
            .run(Mode.ORDERED, Scenario.SLOW);
    ForgetsItsPool.LEAKED.forEach(ExecutorService::shutdown);

    assertThat(run.problems().toString())
        .isEqualTo(
            "[THREADS_LEFT: threads left after close, which each restart would add to: pool-N-thread-N]");
  }

  @Test
  void aMissingTimeoutIsNamed() {
    Backend<String, String> prices = backend;
    AsyncFunction<String, String> lambda = (sku, result) -> forward(prices.call(sku), result);

    assertThat(
            kinds(
                AsyncTestKit.of(lambda, SKUS).against(prices).run(Mode.UNORDERED, Scenario.SILENT)))
        .containsExactly(Kind.NO_TIMEOUT_OVERRIDE);
  }

  @Test
  void aFailureThatNoRequestCausedComesWithItsCause() {
    Body throwing =
        (prices, pool, sku, result) -> {
          throw new IOException("bad sku");
        };

    AssertionError error = assertThrows(AssertionError.class, kit(throwing)::verify);

    assertThat(error)
        .hasMessageThat()
        .contains(
            "JOB_FAILED: the job failed. asyncInvoke threw for record 1: java.io.IOException: bad sku\n  in: every run");
    assertThat(error).hasCauseThat().hasCauseThat().isInstanceOf(IOException.class);
  }

  @Test
  void retriesAndTableFunctionsWork() {
    Upper upper = new Upper(backend);

    List<Run<String>> runs =
        AsyncTestKit.of(
                TableFunctions.<String>scalar(upper), List.of(org.apache.flink.types.Row.of("tea")))
            .against(backend)
            .settings(TableFunctions.defaultSettings(upper))
            .verify();

    assertThat(runs.get(2).outputs()).containsExactly("TEA");
    assertThat(runs.get(2).requests()).hasSize(2);
  }

  static class Upper extends AsyncScalarFunction {
    private final Backend<String, String> prices;

    Upper(Backend<String, String> prices) {
      this.prices = prices;
    }

    public void eval(CompletableFuture<String> result, String sku) {
      prices
          .call(sku)
          .whenComplete(
              (price, error) -> {
                if (error != null) {
                  result.completeExceptionally(error);
                } else {
                  result.complete(price);
                }
              });
    }
  }

  @Test
  void badArgumentsGetAClearError() {
    Lookup function = new Lookup(backend, CORRECT);
    Map<String, Runnable> mistakes =
        Map.of(
            "at least one input", () -> AsyncTestKit.of(function, List.of()),
            "An input is null", () -> AsyncTestKit.of(function, Arrays.asList("tea", null)),
            "capacity must be at least 1",
                () ->
                    kit(CORRECT)
                        .settings(OperatorSettings.ordered(1, TimeUnit.SECONDS).withCapacity(0)),
            "patience must be positive", () -> kit(CORRECT).patience(Duration.ZERO));

    mistakes.forEach(
        (message, mistake) ->
            assertThat(assertThrows(IllegalArgumentException.class, mistake::run))
                .hasMessageThat()
                .contains(message));
    assertThat(complaint(AsyncTestKit.of(function, SKUS)))
        .contains("pass it to AsyncTestKit.against");
  }

  private AsyncTestKit<String, String> kit(Body body) {
    return AsyncTestKit.of(new Lookup(backend, body), SKUS).against(backend);
  }

  private AsyncTestKit<String, String> impatient(Body body) {
    return kit(body).patience(Duration.ofMillis(200));
  }

  static String complaint(AsyncTestKit<?, ?> kit) {
    return assertThrows(AssertionError.class, kit::verify).getMessage();
  }

  private static List<Kind> kinds(Run<?> run) {
    return run.problems().stream().map(Problem::kind).toList();
  }
}
