package dev.asynclint.judge;

import static com.google.common.truth.Truth.assertThat;

import dev.asynclint.judge.generator.Generator;
import dev.asynclint.judge.run.Harm;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Scores planted findings against planted truths. */
class ScoringTest {
  private static final Truth HARMLESS = new Truth(Generator.generate(2), Map.of());
  private static final Truth LEFT_OPEN =
      new Truth(Generator.generate(3), Map.of(Harm.LEFT_OPEN, "{urgent=true}"));

  @TempDir Path misjudged;

  @Test
  void eitherRuleAnswersAnOpenResultAndUnobservedRulesAreNotScored() throws Exception {
    Score byError = scoreOf(finding(LEFT_OPEN, "error", "AsyncResultNotCompleted"));
    Score byWarning =
        scoreOf(
            finding(LEFT_OPEN, "warning", "AsyncFailureIgnored"),
            finding(HARMLESS, "warning", "AsyncSilentDrop"));

    assertThat(byError.passes()).isTrue();
    assertThat(byWarning.passes()).isTrue();
    assertThat(byWarning.describe()).contains("unscored-AsyncSilentDrop: 1");
  }

  @Test
  void aFalseErrorFailsAndIsWrittenOut() throws Exception {
    Score score =
        scoreOf(
            finding(LEFT_OPEN, "error", "AsyncResultNotCompleted"),
            finding(HARMLESS, "error", "AsyncFutureJoin"));

    assertThat(List.of(score.falseErrors(), score.falseWarnings(), score.misses()))
        .isEqualTo(List.of(1, 0, 0));
    assertThat(score.passes()).isFalse();
    Path folder = misjudged.resolve("planted/false-error-AsyncFutureJoin/2");
    assertThat(Files.readString(folder.resolve("verdict.txt"))).contains("error: AsyncFutureJoin");
    assertThat(Files.readString(folder.resolve("Lookup_2.java")))
        .isEqualTo(HARMLESS.program().sources().get("Lookup_2"));
  }

  @Test
  void aMissFailsAndIsWrittenOutWithItsRun() throws Exception {
    Score score = scoreOf();

    assertThat(score.misses()).isEqualTo(1);
    assertThat(score.passes()).isFalse();
    assertThat(Files.readString(misjudged.resolve("planted/missed-LEFT_OPEN/3/verdict.txt")))
        .contains("harm: LEFT_OPEN with {urgent=true}");
  }

  @Test
  void aFindingOfTheWrongRuleIsFalseAndLeavesTheHarmMissed() throws Exception {
    Score score = scoreOf(finding(LEFT_OPEN, "warning", "AsyncBlockingCallback"));

    assertThat(List.of(score.falseErrors(), score.falseWarnings(), score.misses()))
        .isEqualTo(List.of(0, 1, 1));
  }

  private static Finding finding(Truth in, String level, String rule) {
    return new Finding("Lookup_" + in.program().seed() + ".java", 1, level, rule, "planted");
  }

  private Score scoreOf(Finding... findings) throws Exception {
    Judge judge = new Judge(Map.of("planted", batch -> List.of(findings)), misjudged);
    judge.judge(new Batch(misjudged, List.of(), List.of()), List.of(HARMLESS, LEFT_OPEN));
    return judge.scoreOf("planted");
  }
}
