package dev.asynclint.analysis.flow;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import dev.asynclint.analysis.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FactsTest {
  private static final Term X = Term.of("x");

  @Test
  void claimsAboutAnIntegerContradictExactlyWhenNoValueMeetsThem() {
    Random random = new Random(1);
    for (int round = 0; round < 2_000; round++) {
      Facts facts = Facts.NONE;
      List<Integer> possible = new ArrayList<>(IntStream.rangeClosed(-10, 10).boxed().toList());
      while (facts != null) {
        int bound = random.nextInt(-4, 5);
        int orderings = random.nextInt(1, Claim.ANY);
        Claim claim = new Claim(X, constant(bound), orderings);
        facts = facts.and(random.nextBoolean() ? claim : claim.mirrored());
        possible.removeIf(
            x ->
                ((x < bound ? Claim.LESS : x == bound ? Claim.EQUAL : Claim.GREATER) & orderings)
                    == 0);
        assertWithMessage("round %s", round).that(facts == null).isEqualTo(possible.isEmpty());
      }
    }
  }

  @Test
  void aSizeIsNeverNegative() {
    Term size = Term.sizeOf(X);
    Facts notZero = Facts.NONE.and(Claim.equal(size, Term.ZERO).negated());

    assertThat(notZero.imply(new Claim(size, Term.ZERO, Claim.GREATER))).isTrue();
  }

  @Test
  void oneStringRulesOutAnotherAndNull() {
    Facts facts = Facts.NONE.and(Claim.equal(X, constant("a")));

    assertThat(facts.and(Claim.equal(X, constant("b")))).isNull();
    assertThat(facts.and(Claim.isNull(X))).isNull();
  }

  @Test
  void pathsThatDifferInOneFactJoinWithoutLoss() {
    Claim x = Claim.isTrue(X);
    Claim y = Claim.isTrue(Term.of("y"));
    Facts both = Facts.NONE.and(x).and(y);

    assertThat(both.joinsExactly(Facts.NONE.and(x).and(y.negated()))).isTrue();
    assertThat(both.or(Facts.NONE.and(x).and(y.negated()))).isEqualTo(Facts.NONE.and(x));
    assertThat(both.joinsExactly(Facts.NONE.and(x.negated()).and(y.negated()))).isFalse();
  }

  private static Term constant(Object value) {
    return Term.of(new Value.Constant(value));
  }
}
