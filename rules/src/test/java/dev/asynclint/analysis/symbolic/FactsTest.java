package dev.asynclint.analysis.symbolic;

import static com.google.common.truth.Truth.assertThat;

import java.util.Random;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FactsTest {
  private final Terms terms = new Terms();
  private final Term x = terms.symbol("x", null, Term.Trait.NEVER_NULL);
  private final Facts none = new Facts(terms);

  /** A test of {@code x + offset} against a bound, and the numbers that pass it. */
  private record Comparison(Term condition, IntPredicate passes) {}

  @Test
  void ruleOutExactlyTheNumbersThatArithmeticDoes() {
    Random random = new Random(14);
    for (int trial = 0; trial < 2_000; trial++) {
      Facts facts = none;
      IntPredicate possible = number -> true;
      for (int tests = 0; tests < 5 && facts != null; tests++) {
        Comparison test = comparison(random);
        boolean holds = random.nextBoolean();
        facts = facts.assuming(test.condition(), holds);
        possible = possible.and(holds ? test.passes() : test.passes().negate());
        assertThat(facts != null).isEqualTo(IntStream.range(-20, 20).anyMatch(possible));
      }
    }
  }

  @Test
  void aMergeWithoutLossAllowsTheNumbersOfEitherPathAndNoOthers() {
    Random random = new Random(41);
    int merges = 0;
    for (int trial = 0; trial < 2_000; trial++) {
      Comparison one = comparison(random);
      Comparison other = comparison(random);
      Facts either =
          none.assuming(one.condition(), true).exactlyOr(none.assuming(other.condition(), true));
      for (int number = -12; either != null && number < 12; number++, merges++) {
        assertThat(either.assuming(terms.equal(x, terms.constant(number)), true) != null)
            .isEqualTo(one.passes().or(other.passes()).test(number));
      }
    }
    assertThat(merges).isGreaterThan(0);
  }

  @Test
  void aLengthThatIsNotZeroIsPositive() {
    Term length = terms.length(x);
    assertThat(
            none.assuming(terms.equal(length, terms.constant(0)), false)
                .imply(terms.less(terms.constant(0), length)))
        .isTrue();
  }

  @Test
  void aLossyMergeRemembersWhatItForgot() {
    Term isOne = terms.equal(x, terms.constant(1));
    Facts either =
        none.assuming(isOne, true).or(none.assuming(terms.equal(x, terms.constant(3)), true));
    assertThat(either.haveForgotten(isOne)).isTrue();
    assertThat(none.haveForgotten(isOne)).isFalse();
  }

  private Comparison comparison(Random random) {
    int bound = random.nextInt(-3, 4);
    int offset = random.nextInt(-1, 2);
    Term sum = terms.plus(x, offset);
    Term limit = terms.constant(bound);
    return switch (random.nextInt(4)) {
      case 0 -> new Comparison(terms.less(sum, limit), number -> number + offset < bound);
      case 1 -> new Comparison(terms.less(limit, sum), number -> bound < number + offset);
      case 2 -> new Comparison(terms.equal(sum, limit), number -> number + offset == bound);
      default ->
          new Comparison(terms.not(terms.equal(sum, limit)), number -> number + offset != bound);
    };
  }
}
