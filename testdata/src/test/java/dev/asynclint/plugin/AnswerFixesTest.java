package dev.asynclint.plugin;

import static com.google.common.truth.Truth.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which fixes may settle a record, and at what grade. */
class AnswerFixesTest {
  private static final String FAILS = "r.completeExceptionally(new TimeoutException());";
  private static final String FALLS_BACK = "r.complete(Arrays.asList(k));";
  private static final String LOSES_A_FAILURE =
      "client.get(k).thenAccept(v -> r.complete(Arrays.asList(v)));";
  private static final String MISSES = "if (k.isEmpty()) { r.complete(Arrays.asList(k)); }";
  private static final String WAIT = "AsyncDataStream.orderedWait(in, %s, 1, TimeUnit.SECONDS);";

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          safe   | WAIT[new Job()]
          safe   | Job job = new Job(); job.limit(3); AsyncFunction<String, String> same = job; WAIT[same]
          safe   | WAIT[in == null ? new Job() : new Job()]
          unsafe | ;
          unsafe | new Job();
          unsafe | WAIT[wrap.apply(new Job())]
          unsafe | WAIT[new Job()] WAIT[wrap.apply(new Job())]
          unsafe | Job job = new Job(); WAIT[job] WAIT[wrap.apply(job)]
          unsafe | Job job = new Job(); WAIT[job] Runnable later = () -> wrap.apply(job);
          unsafe | Job job = new Job(); WAIT[job] WAIT[job.within(wrap)]
          unsafe | Job job = new Job(); WAIT[job] kept = job;
          unsafe | WAIT[new Job()] Supplier<Job> more = Job::new;
          unsafe | WAIT[new Job()] WAIT[new Job() {}]
          unsafe | AsyncDataStream.orderedWait(in, new Job(), Long.getLong("wait"), TimeUnit.SECONDS);
          """)
  void failingSoonerIsSafeOnlyWhereEveryUseIsInSight(String grade, String uses) throws IOException {
    String members =
        """
        int limit; void limit(int n) { limit = n; }
        AsyncFunction<String, String> within(UnaryOperator<AsyncFunction<String, String>> wrap) { return wrap.apply(this); }
        """;
    assertThat(job(LOSES_A_FAILURE, FAILS, members, uses).grades("AsyncFailureIgnored"))
        .isEqualTo(grade);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          safe   | ;
          unsafe | Job.parse("1", null);
          """)
  void aStaticHelperMayServeAnotherFunction(String grade, String otherUse) throws IOException {
    String helper =
        "static void parse(String k, ResultFuture<String> r) { try { r.complete(Arrays.asList(\"\" + Long.valueOf(k))); } catch (RuntimeException e) { e.printStackTrace(); } }";
    assertThat(
            job("parse(k, r);", FAILS, helper, "WAIT[new Job()]" + otherUse)
                .grades("AsyncResultNotCompleted"))
        .isEqualTo(grade);
  }

  @Test
  void unseenCodeInTimeoutMayHoldAFallback() throws IOException {
    assertThat(
            job(
                    LOSES_A_FAILURE,
                    "if (k.isEmpty()) { client.get(r); } else { " + FAILS + " }",
                    "",
                    "WAIT[new Job()]")
                .grades("AsyncFailureIgnored"))
        .isEqualTo("unsafe");
  }

  @Test
  void thePlannerWiresATableFunctionOutOfSight() throws IOException {
    String lookup =
        """
        class Job extends AsyncLookupFunction { transient Client client;
          public CompletableFuture<Collection<org.apache.flink.table.data.RowData>> asyncLookup(org.apache.flink.table.data.RowData key) {
            CompletableFuture<Collection<org.apache.flink.table.data.RowData>> rows = new CompletableFuture<>();
            client.get(key).thenAccept(v -> rows.complete(Arrays.asList(key)));
            return rows;
          }
        }
        """;
    assertThat(new Mending(folder, lookup).grades("AsyncFailureIgnored")).isEqualTo("unsafe");
  }

  @Test
  void aJobThatSurvivedItsMissesIsLeftToAPerson() throws IOException {
    Mending job = job(MISSES, FALLS_BACK, "", "");
    String faulty = job.text();
    assertThat(job.grades("AsyncResultNotCompleted")).isEqualTo("manual manual");
    assertThat(job.fixAll().text()).isEqualTo(faulty);
  }

  @Test
  void aFixThatBypassesTheFallbackSaysSo() throws IOException {
    assertThat(
            job(LOSES_A_FAILURE, FALLS_BACK, "", "WAIT[new Job()]")
                .finding("AsyncFailureIgnored")
                .finding()
                .explanation())
        .contains(
            "unsafe fix: pass the failure to completeExceptionally, in place of timeout's fallback");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          unsafe manual | answer(k, r); | void answer(String k, ResultFuture<String> r) { MISSES }          | ;
          unsafe        | answer(k, r); | static void answer(String k, ResultFuture<String> r) { MISSES }   | ;
          unsafe manual | MISSES        | int droppedRecords;                                               | ;
          unsafe        | MISSES        | Object getRuntimeContext() { return null; }                       | ;
          unsafe        | MISSES        | ;                                                                 | wrap.apply(new Job());
          unsafe manual | client.get(k).whenComplete(new BiConsumer<String, Throwable>() { public void accept(String v, Throwable e) { if (e != null) { r.completeExceptionally(e); return; } MISSES } }); | ; | ;
          """)
  void aDropIsOfferedOnlyWhereItCanBeCounted(
      String grades, String body, String members, String uses) throws IOException {
    assertThat(
            job(body.replace("MISSES", MISSES), FAILS, members.replace("MISSES", MISSES), uses)
                .grades("AsyncResultNotCompleted"))
        .isEqualTo(grades);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          unsafe manual | AsyncNullResult           | if (k.isEmpty()) r.complete(Collections.singleton(null)); else r.complete(Arrays.asList(k));
          unsafe manual | AsyncNullResult           | CompletableFuture.runAsync(() -> r.complete(Collections.singleton(null)));
          unsafe manual | AsyncResultCompletedTwice | for (String part : k.split(",")) { r.complete(Arrays.asList(part)); }
          unsafe        | AsyncResultCompletedTwice | r.complete(Arrays.asList(k)); r.complete(Arrays.asList(k + k));
          ''            | AsyncResultCompletedTwice | if (k.isEmpty()) { r.complete(Arrays.asList(k + k)); } client.get(k); r.complete(Arrays.asList(k));
          unsafe        | AsyncResultReused         | List<String> all = new ArrayList<>(); all.add(k); r.complete(all); all.clear();
          ''            | AsyncResultReused         | List<String> all = new ArrayList<>(); r.complete(all); all.add(k); all.clear();
          ''            | AsyncResultReused         | List<String> all = new ArrayList<>(); r.complete(all); all.clear(); all.add(k);
          ''            | AsyncResultReused         | List<String> all = new ArrayList<>(); r.complete(all); all.add(k); client.get(k).thenAccept(v -> all.add(v));
          ''            | AsyncResultReused         | buffer.clear(); client.get(k).thenAccept(v -> buffer.add(v)); r.complete(buffer);
          """)
  void noOtherFixLosesOutput(String grades, String rule, String body) throws IOException {
    assertThat(job(body, FAILS, "final List<String> buffer = new ArrayList<>();", "").grades(rule))
        .isEqualTo(grades);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          unsafe manual | String                                  | ;
          unsafe manual | Tuple2<String, Long>                    | ;
          unsafe manual | Order                                   | client.get(in.sku).thenAccept(v -> new Order().setPrice(in.sku + v));
          unsafe manual | Order                                   | in.setPrice("none");
          unsafe        | Order                                   | client.get(in.sku).thenAccept(v -> in.price = v);
          unsafe        | Order                                   | client.get(in.sku).thenAccept(in::setPrice);
          unsafe        | Order                                   | client.get(in.sku).thenAccept(v -> in.notes.add(v));
          unsafe        | Order                                   | client.get(in.sku).thenApply(v -> in).thenAccept(same -> same.setPrice(""));
          unsafe        | Order                                   | client.get(in);
          unsafe        | Row                                     | ;
          unsafe        | org.apache.flink.table.data.RowData     | ;
          unsafe        | Object                                  | ;
          unsafe        | Map<String, String>                     | ;
          unsafe        | com.google.gson.JsonObject              | ;
          unsafe        | String[]                                | ;
          unsafe        | Tuple2<String, Row>                     | ;
          unsafe        | Columns                                 | ;
          unsafe        | Event                                   | ;
          unsafe        | T                                       | ;
          """)
  void onlyAnInputOfTheOutputsShapeThatNothingChangesMayPassThrough(
      String grades, String type, String body) throws IOException {
    String classes =
        """
        class Order { String sku; String price; List<String> notes; void setPrice(String p) { price = p; } }
        class Columns extends HashMap<String, String> {}
        class Event {}
        class PricedEvent extends Event {}
        class Job<T extends Order> implements AsyncFunction<%1$s, %1$s> {
          transient Client client;
          public void asyncInvoke(%1$s in, ResultFuture<%1$s> r) { %2$s r.complete(Collections.singleton(in)); }
        }
        """;
    assertThat(new Mending(folder, classes.formatted(type, body)).grades("AsyncMissingTimeout"))
        .isEqualTo(grades);
  }

  @Test
  void aTimeoutInABaseClassLeavesRoomForASiblingsOwn() throws IOException {
    String classes =
        """
        abstract class Base extends RichAsyncFunction<String, String> {
          public void asyncInvoke(String k, ResultFuture<String> r) { r.complete(Arrays.asList(k)); }
        }
        class Job extends Base {}
        class Sibling extends Base {
          public void timeout(String k, ResultFuture<String> r) throws Exception { throw new Exception(); }
        }
        """;
    assertThat(new Mending(folder, classes).grades("AsyncMissingTimeout"))
        .isEqualTo("unsafe manual");
  }

  private Mending job(String body, String timeout, String members, String uses) throws IOException {
    return new Mending(
        folder,
        """
        class Job implements AsyncFunction<String, String> {
          transient Client client;
          public void asyncInvoke(String k, ResultFuture<String> r) { %s }
          public void timeout(String k, ResultFuture<String> r) { %s }
          %s
        }
        class Main {
          static Object kept;
          static void wire(DataStream<String> in, UnaryOperator<AsyncFunction<String, String>> wrap) { %s }
        }
        """
            .formatted(
                body, timeout, members, uses.replaceAll("WAIT\\[(.*?)]", WAIT.formatted("$1"))));
  }
}
