package dev.asynclint.judge;

import static com.google.common.truth.Truth.assertThat;

import dev.asynclint.judge.generator.Construct;
import dev.asynclint.judge.generator.Program;
import dev.asynclint.judge.generator.Slip;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class GeneratorTest {
  private static final List<Program> PROGRAMS = Batch.generate(0, 2_000);

  @Test
  void aSeedAlwaysGivesTheSameFunction() {
    assertThat(Batch.generate(100, 50)).isEqualTo(PROGRAMS.subList(100, 150));
  }

  @Test
  void seedsGiveDifferentCode() {
    long different =
        PROGRAMS.stream()
            .map(program -> program.sources().values().toString().replace("_" + program.seed(), ""))
            .distinct()
            .count();

    assertThat(different).isAtLeast(PROGRAMS.size() * 99L / 100);
  }

  @Test
  void halfHaveASlipAndEveryKindOccurs() {
    List<Slip> slips = PROGRAMS.stream().flatMap(program -> program.slip().stream()).toList();

    assertThat(slips).hasSize(PROGRAMS.size() / 2);
    assertThat(EnumSet.copyOf(slips)).isEqualTo(EnumSet.allOf(Slip.class));
  }

  @Test
  void everyConstructOccursInCorrectCode() {
    Set<Construct> used = EnumSet.noneOf(Construct.class);
    PROGRAMS.stream()
        .filter(program -> program.slip().isEmpty())
        .forEach(program -> used.addAll(program.constructs()));

    assertThat(used).isEqualTo(EnumSet.allOf(Construct.class));
  }
}
