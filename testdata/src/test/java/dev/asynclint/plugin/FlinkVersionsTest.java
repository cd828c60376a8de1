package dev.asynclint.plugin;

import static com.google.common.truth.Truth.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The verdicts that depend on Flink's version, as the class path tells it. */
class FlinkVersionsTest {
  static final String OLD_OPEN =
      "Executor pool; public void open(org.apache.flink.configuration.Configuration settings) { pool = Runnable::run; }";

  static final String JOB =
      """
      package com.shop;
      import java.util.*; import java.util.concurrent.*;
      import org.apache.flink.streaming.api.datastream.*;
      import org.apache.flink.streaming.api.functions.async.*;
      import org.apache.flink.streaming.util.retryable.*;
      @SuppressWarnings({"AsyncMissingTimeout", "AsyncSilentDrop", "AsyncUnusedSuppression", "unchecked"})
      class Job extends RichAsyncFunction<String, String> {
        public void asyncInvoke(String key, ResultFuture<String> result) { result.complete(List.of(key)); }
        %s
        static void wire(DataStream<String> in) {
          AsyncDataStream.orderedWaitWithRetry(in, new Job(), 9, TimeUnit.SECONDS,
              new AsyncRetryStrategies.FixedDelayRetryStrategyBuilder<String>(3, 10).%s.build());
        }
      }
      """;
  static final String ON_EXCEPTION = "ifException(RetryPredicates.HAS_EXCEPTION_PREDICATE)";
  static final String ON_EMPTY = "ifResult(RetryPredicates.EMPTY_RESULT_PREDICATE)";

  @Test
  void onFlink2TheOldOpenNeverRunsAndNoRetryHangs() {
    assertThat(
            Snippets.verdicts(
                new Javac()
                    .check(Javac.source("com.shop.Job", JOB.formatted(OLD_OPEN, ON_EXCEPTION)))))
        .containsExactly("error: AsyncLifecycleNotCalled");
  }

  @Test
  void onFlink120ItRunsAndTheDefaultTimeoutIsRetried() {
    assertThat(onFlink120(OLD_OPEN, ON_EXCEPTION)).containsExactly("warning: AsyncRetryStrategy");
  }

  @Test
  void theHangNeedsAPredicateThatMatchesWhatTimeoutDelivers() {
    String empty =
        "public void timeout(String key, ResultFuture<String> result) { result.complete(List.of()); }";
    assertThat(onFlink120(empty, ON_EMPTY)).containsExactly("warning: AsyncRetryStrategy");
    assertThat(onFlink120(empty, ON_EXCEPTION)).isEmpty();
    assertThat(onFlink120("", ON_EMPTY)).isEmpty();
  }

  @Test
  void onFlink120TheNewOpenHidesTheOldUnlessItCallsSuper() {
    String both =
        OLD_OPEN
            + "public void open(org.apache.flink.api.common.functions.OpenContext context) throws Exception { %s }";
    assertThat(onFlink120(both.formatted(""), ON_EMPTY))
        .containsExactly("error: AsyncLifecycleNotCalled");
    assertThat(onFlink120(both.formatted("super.open(context);"), ON_EMPTY)).isEmpty();
  }

  private static List<String> onFlink120(String members, String condition) {
    return Snippets.verdicts(
        new Javac()
            .withLibrary(Path.of("target/flink-1.20/flink-core.jar"))
            .withLibrary(Path.of("target/flink-1.20/flink-streaming-java.jar"))
            .check(Javac.source("com.shop.Job", JOB.formatted(members, condition))));
  }
}
