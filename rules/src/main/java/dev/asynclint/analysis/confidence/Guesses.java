package dev.asynclint.analysis.confidence;

import dev.asynclint.analysis.symbolic.Term;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The guesses of several paths that lead to the same thing: any one set of them is enough. What
 * happens whether or not a guess holds does not rest on it.
 *
 * <p>A guess is a number. Its lowest bit is the answer, the next ones are the {@link Assumption},
 * and the rest are the question, so that two opposite guesses can cancel out.
 */
public record Guesses(List<Set<Integer>> alternatives) {
  public static final Guesses NONE = new Guesses(List.of(Set.of()));

  /** No path at all. */
  public static final Guesses NEVER = new Guesses(List.of());

  /** Forgetting an alternative can only make a finding less sure. */
  private static final int MAX_ALTERNATIVES = 6;

  /** Beyond so many, a path keeps only the kind of each further guess, which cannot cancel out. */
  private static final int MAX_QUESTIONS = 8;

  private static final List<Assumption> KINDS = List.of(Assumption.values());

  /** One path, which assumes each of these answers. */
  public static Guesses of(Assumption assumption, Map<Term, Boolean> answers) {
    Set<Integer> all = new HashSet<>();
    answers.forEach(
        (question, answer) -> all.add(guess(assumption, question.number() + 1, answer)));
    return new Guesses(List.of(all));
  }

  public boolean isNone() {
    return alternatives.size() == 1 && alternatives.get(0).isEmpty();
  }

  public Guesses and(Assumption assumption) {
    return and(assumption, 0, true);
  }

  public Guesses and(Assumption assumption, Term question, boolean answer) {
    return and(assumption, question.number() + 1, answer);
  }

  @SuppressWarnings("ReferenceEquality") // Paths mostly share the very list.
  public Guesses or(Guesses other) {
    if (alternatives == other.alternatives || isNone() || other.isNone()) {
      return isNone() ? this : other;
    }
    List<Set<Integer>> all = new ArrayList<>(alternatives);
    other.alternatives.forEach(each -> add(each, all));
    if (all.size() > MAX_ALTERNATIVES) {
      all.sort(Comparator.comparing(Guesses::doubtOf));
    }
    return new Guesses(all.subList(0, Math.min(all.size(), MAX_ALTERNATIVES)));
  }

  /** The same paths, as if they had made only such guesses. */
  public Guesses only(Predicate<Assumption> counts) {
    List<Set<Integer>> all = new ArrayList<>();
    for (Set<Integer> each : alternatives) {
      Set<Integer> kept = new HashSet<>(each);
      kept.removeIf(guess -> !counts.test(kindOf(guess)));
      add(kept, all);
    }
    return new Guesses(all);
  }

  public Guesses without(Assumption assumption) {
    return isNone() ? this : only(other -> other != assumption);
  }

  /** Whether every path has made such a guess. */
  public boolean restOn(Assumption assumption) {
    return !only(assumption::equals).isNone();
  }

  /** How many such guesses the path with the fewest has made. */
  public int fewest(Predicate<Assumption> counts) {
    return isNone() ? 0 : only(counts).alternatives.stream().mapToInt(Set::size).min().orElse(0);
  }

  public Confidence confidenceIn(Harm harm) {
    return confidence(assumption -> assumption.confidenceIn(harm));
  }

  /** That of the surest path. */
  public Confidence confidence(Function<Assumption, Confidence> table) {
    return only(guess -> table.apply(guess) != Confidence.CERTAIN).isNone()
        ? Confidence.CERTAIN
        : only(guess -> table.apply(guess) == Confidence.UNFOUNDED).isNone()
            ? Confidence.LIKELY
            : Confidence.UNFOUNDED;
  }

  private Guesses and(Assumption assumption, int question, boolean answer) {
    int plain = guess(assumption, 0, true);
    int asked = guess(assumption, question, answer);
    List<Set<Integer>> all = new ArrayList<>(alternatives);
    all.replaceAll(each -> with(each, each.size() < MAX_QUESTIONS ? asked : plain));
    return new Guesses(all);
  }

  private static Set<Integer> with(Set<Integer> guesses, int guess) {
    if (guesses.contains(guess)) {
      return guesses;
    }
    Set<Integer> more = new HashSet<>(guesses);
    more.add(guess);
    return more;
  }

  private static int guess(Assumption assumption, int question, boolean answer) {
    return 2 * (KINDS.indexOf(assumption) + KINDS.size() * question) + (answer ? 0 : 1);
  }

  private static Assumption kindOf(int guess) {
    return KINDS.get(guess / 2 % KINDS.size());
  }

  private static int doubtOf(Set<Integer> guesses) {
    return guesses.stream().mapToInt(guess -> kindOf(guess).doubt()).sum();
  }

  private static void add(Set<Integer> added, List<Set<Integer>> all) {
    for (Set<Integer> each : all) {
      if (each.size() <= added.size() && added.containsAll(each)) {
        return;
      }
    }
    all.removeIf(each -> each.size() > added.size() && each.containsAll(added));
    for (Set<Integer> each : all) {
      Set<Integer> shorter = resolved(each, added);
      if (shorter != null) {
        add(shorter, all);
        return;
      }
    }
    all.add(added);
    for (Set<Integer> each : List.copyOf(all)) {
      Set<Integer> shorter = resolved(added, each);
      if (shorter != null) {
        add(shorter, all);
      }
    }
  }

  /** The larger set without the one guess that the smaller has the other way; else null. */
  private static @Nullable Set<Integer> resolved(Set<Integer> smaller, Set<Integer> larger) {
    Integer opposed = null;
    for (int guess : smaller) {
      if (!larger.contains(guess)) {
        if (opposed != null || !larger.contains(guess ^ 1)) {
          return null;
        }
        opposed = guess ^ 1;
      }
    }
    Set<Integer> rest = new HashSet<>(larger);
    return rest.remove(opposed) ? rest : null;
  }
}
