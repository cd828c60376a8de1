package dev.asynclint.analysis.exec;

import dev.asynclint.analysis.symbolic.Term;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Numbers the tests, so that a path can keep the outcomes that it has had as bits. */
final class Guards {
  final List<Term> tests = new ArrayList<>();
  private final Map<Term, Integer> numbers = new HashMap<>();

  void add(Term test, boolean holds, State state) {
    if (numbers.putIfAbsent(test, tests.size()) == null) {
      tests.add(test);
    }
    state.outcomes = state.outcomes.setBit(2 * numbers.getOrDefault(test, 0) + (holds ? 1 : 0));
  }

  /** The outcomes of the tests of some kind on each way, without repeats. */
  List<Map<Term, Boolean>> in(Collection<BigInteger> ways, Predicate<Term> kind) {
    BigInteger mask = ways.stream().reduce(BigInteger.ZERO, BigInteger::or);
    List<Integer> bits = new ArrayList<>();
    for (BigInteger rest = mask; rest.signum() != 0; rest = rest.clearBit(rest.getLowestSetBit())) {
      int bit = rest.getLowestSetBit();
      if (kind.test(tests.get(bit / 2))) {
        bits.add(bit);
      } else {
        mask = mask.clearBit(bit);
      }
    }
    List<Map<Term, Boolean>> all = new ArrayList<>();
    for (BigInteger way : ways.stream().map(mask::and).distinct().toList()) {
      Map<Term, Boolean> found = new LinkedHashMap<>();
      bits.stream()
          .filter(way::testBit)
          .forEach(bit -> found.put(tests.get(bit / 2), bit % 2 == 1));
      all.add(found);
    }
    return all;
  }
}
