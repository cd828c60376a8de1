package dev.asynclint.judge;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import dev.asynclint.judge.run.Harm;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Compiles and runs a few hundred generated functions, and holds both front ends to the runs. */
class JudgeTest {
  private static final int FUNCTIONS = 300;

  // What the analyser gets wrong on these functions. Lower a bound when it improves.
  private static final int MAX_FALSE_ERRORS = 0;
  private static final int MAX_FALSE_WARNINGS = 2;
  private static final int MAX_MISSES = 1;

  private static final Path MISJUDGED = Path.of("target/judge/test");

  private static Batch batch;
  private static List<Truth> truths;

  @BeforeAll
  static void compileAndRun(@TempDir Path root) throws Exception {
    batch = Batch.write(root.toRealPath(), Batch.generate(0, FUNCTIONS));
    truths = batch.run();
  }

  @Test
  void functionsWithNoSlipDoNoHarm() {
    List<Truth> correct =
        truths.stream().filter(truth -> truth.program().slip().isEmpty()).toList();

    assertThat(correct).isNotEmpty();
    correct.forEach(
        truth ->
            assertWithMessage("seed %s", truth.program().seed()).that(truth.harms()).isEmpty());
  }

  @Test
  void nearlyEverySlipDoesOneHarm() {
    long withOneHarm = truths.stream().filter(truth -> truth.harms().size() == 1).count();

    assertThat(withOneHarm).isAtLeast(FUNCTIONS / 2 * 98L / 100);
  }

  @Test
  void everyHarmOccurs() {
    Set<Harm> shown = EnumSet.noneOf(Harm.class);
    truths.forEach(truth -> shown.addAll(truth.harms().keySet()));

    assertThat(shown).isEqualTo(EnumSet.allOf(Harm.class));
  }

  @ParameterizedTest
  @ValueSource(strings = {"plugin", "scanner"})
  void findingsAgreeWithTheRuns(String frontEnd) throws Exception {
    Judge judge = new Judge(Map.of(frontEnd, ThisBuild.frontEnds().get(frontEnd)), MISJUDGED);

    judge.judge(batch, truths);

    Score score = judge.scoreOf(frontEnd);
    String report = score.describe() + "See " + MISJUDGED.resolve(frontEnd);
    assertWithMessage("%s", report).that(score.falseErrors()).isAtMost(MAX_FALSE_ERRORS);
    assertWithMessage("%s", report).that(score.falseWarnings()).isAtMost(MAX_FALSE_WARNINGS);
    assertWithMessage("%s", report).that(score.misses()).isAtMost(MAX_MISSES);
  }
}
