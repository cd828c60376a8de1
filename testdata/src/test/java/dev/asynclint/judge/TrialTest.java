package dev.asynclint.judge;

import static com.google.common.truth.Truth.assertThat;

import dev.asynclint.judge.generator.Program;
import dev.asynclint.judge.run.Harm;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs functions whose harm is evident, beside look-alikes that the rules leave alone. */
class TrialTest {
  private static final String EMIT = "result.complete(List.of(\"row\"));";
  private static final String REQUEST = "backends.client().get(\"price:\")";

  private static final String FUNCTION =
      """
      package jobs;

      import dev.asynclint.judge.shop.*;
      import java.util.*;
      import java.util.concurrent.*;
      import org.apache.flink.streaming.api.functions.async.*;

      public class Case%1$d extends RichAsyncFunction<Order, String> {
        private final Backends backends;
        private boolean ready;

        public Case%1$d(Backends backends) {
          this.backends = backends;
        }

        public void asyncInvoke(Order order, ResultFuture<String> result) throws Exception {
          %2$s
        }
      }
      """;

  private static final Map<String, Set<Harm>> CASES =
      Map.ofEntries(
          harmOf("if (!order.isUrgent() || !order.hasTag(\"rare\")) EMIT", Harm.LEFT_OPEN),
          harmOf("REQUEST.thenRun(() -> { EMIT });", Harm.LEFT_OPEN),
          harmOf("REQUEST.whenComplete((value, error) -> { EMIT });"),
          harmOf("throw new IllegalStateException();"),
          harmOf("EMIT EMIT", Harm.OUTPUT_LOST),
          harmOf("EMIT result.completeExceptionally(new Exception());"),
          harmOf("result.completeExceptionally(new Exception()); EMIT"),
          harmOf("result.complete((List<String>) null);", Harm.NULL_RESULT),
          harmOf(
              "var rows = new ArrayList<String>(); result.complete(rows); rows.add(\"late\");",
              Harm.CHANGED_AFTER_COMPLETION),
          harmOf("if (!ready) { ready = true; Thread.sleep(1); } EMIT"),
          harmOf(
              "if (!ready) { ready = true; Thread.sleep(1); ready = false; } EMIT",
              Harm.OPERATOR_BLOCKED),
          harmOf("Thread.sleep(1); result.completeExceptionally(new Exception());"),
          harmOf("REQUEST.join(); EMIT", Harm.OPERATOR_JOINS),
          harmOf("var call = REQUEST; if (call.isDone()) call.join(); EMIT"),
          harmOf("if (!REQUEST.isDone()) EMIT", Harm.LEFT_OPEN),
          harmOf("EMIT REQUEST.thenRun(() -> REQUEST.join());", Harm.CALLBACK_WAITS),
          harmOf("EMIT REQUEST.thenRunAsync(() -> REQUEST.join());", Harm.POOL_WAITS),
          harmOf("EMIT var first = REQUEST; REQUEST.thenRun(first::join);", Harm.CALLBACK_WAITS));

  @Test
  void runsShowTheHarmAndNoOther(@TempDir Path root) throws Exception {
    List<String> bodies = List.copyOf(CASES.keySet());
    List<Program> programs = new ArrayList<>();
    for (int i = 0; i < bodies.size(); i++) {
      String source =
          FUNCTION.formatted(i, bodies.get(i).replace("EMIT", EMIT).replace("REQUEST", REQUEST));
      programs.add(
          new Program(i, "jobs.Case" + i, Map.of("Case" + i, source), Set.of(), Optional.empty()));
    }

    Map<String, Set<Harm>> shown = new HashMap<>();
    for (Truth truth : Batch.write(root, programs).run()) {
      shown.put(bodies.get((int) truth.program().seed()), truth.harms().keySet());
    }

    assertThat(shown).containsExactlyEntriesIn(CASES);
  }

  private static Map.Entry<String, Set<Harm>> harmOf(String body, Harm... harms) {
    return Map.entry(body, Set.of(harms));
  }
}
