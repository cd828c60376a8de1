package dev.asynclint.witness;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.common.base.Throwables;
import dev.asynclint.plugin.Mending;
import dev.asynclint.runtime.AsyncOperator;
import dev.asynclint.runtime.JobFailedException;
import dev.asynclint.runtime.OperatorSettings;
import dev.asynclint.runtime.VirtualClock;
import dev.asynclint.runtime.table.TableFunctions;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Proxy;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.flink.api.common.functions.DefaultOpenContext;
import org.apache.flink.streaming.api.functions.async.AsyncFunction;
import org.apache.flink.streaming.api.functions.async.ResultFuture;
import org.apache.flink.table.functions.AsyncScalarFunction;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs fixed code: a record is emitted, counted or fails the job, and all of close runs. */
class FixesDoNoHarmTest {
  private static final List<String> KEYS =
      IntStream.range(0, 100).mapToObj(String::valueOf).toList();
  private static final List<String> HITS = KEYS.stream().filter(key -> !key.endsWith("7")).toList();
  private static final String FUNCTION =
      """
      class Job implements AsyncFunction<String, String> {
        public void asyncInvoke(String k, ResultFuture<String> r) { %s }
        %s
      }
      """;
  private static final String TIMEOUT =
      "public void timeout(String k, ResultFuture<String> r) { r.completeExceptionally(new TimeoutException()); }";

  private final ClassLoader original = Thread.currentThread().getContextClassLoader();
  private final List<URLClassLoader> loaders = new ArrayList<>();

  @TempDir Path folder;

  /** Each has no result for the keys that end in 7. */
  static List<String[]> functionsThatMiss() {
    return List.of(
        new String[] {
          "AsyncResultNotCompleted", "if (!k.endsWith(\"7\")) { r.complete(Arrays.asList(k)); }"
        },
        new String[] {
          "AsyncResultNotCompleted",
          "CompletableFuture.completedFuture(k).whenComplete((v, e) -> { if (e != null || v.endsWith(\"7\")) { return; } r.complete(Arrays.asList(v)); });"
        },
        new String[] {
          "AsyncNullResult",
          "if (k.endsWith(\"7\")) { r.complete((List<String>) null); } else { r.complete(Arrays.asList(k)); }"
        },
        new String[] {
          "AsyncResultCompletedTwice",
          "for (String row : k.replaceAll(\".*7$\", \",\").split(\",\")) { r.complete(Arrays.asList(row)); }"
        });
  }

  @AfterEach
  void forgetTheClasses() throws IOException {
    Thread.currentThread().setContextClassLoader(original);
    for (URLClassLoader loader : loaders) {
      loader.close();
    }
  }

  @ParameterizedTest
  @MethodSource("functionsThatMiss")
  void aJobThatFailedStillFailsAfterUnsafeFixes(String rule, String body) throws Exception {
    Mending job = new Mending(folder, FUNCTION.formatted(body, TIMEOUT));
    assertThat(job.finding(rule).finding().fixes()).hasSize(2);
    AsyncFunction<String, String> faulty = make(job);
    assertThrows(JobFailedException.class, () -> run(faulty, KEYS));

    AsyncFunction<String, String> fixed = make(job.fixAll());
    assertThat(run(fixed, HITS)).isEqualTo(HITS);
    assertThat(
            Throwables.getRootCause(assertThrows(JobFailedException.class, () -> run(fixed, KEYS))))
        .hasMessageThat()
        .isEqualTo("No result for the record");
  }

  @ParameterizedTest
  @MethodSource("functionsThatMiss")
  void aChosenDropCountsEachRecord(String rule, String body) throws Exception {
    Mending job = new Mending(folder, FUNCTION.formatted(body, TIMEOUT)).chooseTheLast(rule);
    assertThat(run(make(job), KEYS)).isEqualTo(HITS);
    assertThat(Metered.counts()).containsExactly("droppedRecords", 10L);
  }

  @Test
  void noCountIsLostBetweenThreads() throws Exception {
    Mending job = new Mending(folder, FUNCTION.formatted(functionsThatMiss().get(0)[1], TIMEOUT));
    Metered<String, String> function =
        new Metered<>(
            this.<AsyncFunction<String, String>>make(job.chooseTheLast("AsyncResultNotCompleted")));
    function.open(DefaultOpenContext.INSTANCE);
    @SuppressWarnings("unchecked")
    ResultFuture<String> ignored =
        (ResultFuture<String>)
            Proxy.newProxyInstance(
                original, new Class<?>[] {ResultFuture.class}, (proxy, method, arguments) -> null);
    Callable<Void> misses =
        () -> {
          for (int i = 0; i < 250_000; i++) {
            function.asyncInvoke("7", ignored);
          }
          return null;
        };
    ExecutorService clients = Executors.newFixedThreadPool(4);
    try {
      clients.invokeAll(List.of(misses, misses, misses, misses));
    } finally {
      clients.shutdown();
    }
    assertThat(Metered.counts()).containsExactly("droppedRecords", 1_000_000L);
  }

  @Test
  void aChosenTimeoutCountsWhatItPassesThrough() throws Exception {
    String neverAnswers =
        "CompletableFuture<String> price = new CompletableFuture<>(); if (!k.endsWith(\"7\")) { price.complete(k); } price.thenAccept(v -> r.complete(Arrays.asList(v)));";
    Mending job = new Mending(folder, FUNCTION.formatted(neverAnswers, ""));
    assertThat(run(make(job.chooseTheLast("AsyncMissingTimeout")), KEYS)).isEqualTo(KEYS);
    assertThat(Metered.counts()).containsExactly("passedThroughRecords", 10L);
  }

  @Test
  void aTableFunctionCountsThroughItsContext() throws Exception {
    String scalar =
        """
        public class Job extends AsyncScalarFunction {
          public void eval(CompletableFuture<String> r, String k) { if (!k.endsWith("7")) { r.complete(k); } }
        }
        """;
    AsyncScalarFunction fixed =
        make(new Mending(folder, scalar).chooseTheLast("AsyncResultNotCompleted"));
    assertThat(run(TableFunctions.scalar(fixed), List.of(Row.of("1"), Row.of("7"))))
        .containsExactly("1", null);
    assertThat(Metered.counts()).containsExactly("nullResults", 1L);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          base first second     | ;
          own base first second | public void close() throws Exception { LOG.add("own"); super.close(); }
          base own first second | public void close() throws Exception { super.close(); LOG.add("own"); }
          own first second      | public void close() throws Exception { LOG.add("own"); throw new Exception(); }
          """)
  void allOfCloseRunsWhateverThrows(String steps, String close) throws Exception {
    String classes =
        """
        class Store {
          final ExecutorService pool; final String name;
          Store(String name, ExecutorService pool) { this.name = name; this.pool = pool; }
          public void close() throws java.io.IOException { pool.shutdown(); Base.LOG.add(name); throw new java.io.IOException(); }
        }
        abstract class Base extends RichAsyncFunction<String, String> implements Supplier<String> {
          static final List<String> LOG = new ArrayList<>();
          public String get() { return String.join(" ", LOG); }
          public void close() throws Exception { LOG.add("base"); }
          public void asyncInvoke(String k, ResultFuture<String> r) { r.complete(Arrays.asList(k)); }
          %s
        }
        class Job extends Base {
          transient Store first; transient Store second;
          public void open(OpenContext c) {
            first = new Store("first", Executors.newCachedThreadPool());
            second = new Store("second", Executors.newCachedThreadPool());
          }
          %s
        }
        """;
    AsyncFunction<String, String> fixed =
        make(new Mending(folder, classes.formatted(TIMEOUT, close)).fixAll());
    assertThrows(JobFailedException.class, () -> run(fixed, HITS));
    assertThat(((Supplier<?>) fixed).get()).isEqualTo(steps);
  }

  private static <I> List<String> run(AsyncFunction<I, String> function, List<I> inputs) {
    List<String> outputs = new ArrayList<>();
    try (AsyncOperator<I, String> operator =
        new AsyncOperator<>(
            new Metered<>(function),
            OperatorSettings.ordered(1, TimeUnit.SECONDS),
            new VirtualClock(),
            (value, timestamp) -> outputs.add(value))) {
      operator.open();
      inputs.forEach(operator::process);
      operator.endInput();
    }
    return outputs;
  }

  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // The test wrote the class.
  private <F> F make(Mending job) throws IOException, ReflectiveOperationException {
    URLClassLoader loader = new URLClassLoader(new URL[] {job.compile().toUri().toURL()}, original);
    loaders.add(loader);
    Thread.currentThread().setContextClassLoader(loader);
    Constructor<?> constructor = loader.loadClass("shop.Job").getDeclaredConstructor();
    constructor.setAccessible(true);
    return (F) constructor.newInstance();
  }
}
