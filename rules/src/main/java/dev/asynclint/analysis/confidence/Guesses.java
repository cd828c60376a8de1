package dev.asynclint.analysis.confidence;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The guesses of several paths that lead to the same thing: any one set of them is enough. What
 * happens whether or not a guess holds does not rest on it.
 */
public record Guesses(List<Set<Guess>> alternatives) {
  public static final Guesses NONE = new Guesses(List.of(Set.of()));

  /** No path at all. */
  public static final Guesses NEVER = new Guesses(List.of());

  /** Forgetting an alternative can only make a finding less sure. */
  private static final int MAX_ALTERNATIVES = 6;

  /** Beyond so many, a path keeps only the kind of each further guess, which cannot cancel out. */
  private static final int MAX_QUESTIONS = 8;

  public boolean isNone() {
    return alternatives.size() == 1 && alternatives.get(0).isEmpty();
  }

  public Guesses and(Guess guess) {
    List<Set<Guess>> all = new ArrayList<>();
    for (Set<Guess> each : alternatives) {
      Guess kept = each.size() < MAX_QUESTIONS ? guess : Guess.of(guess.assumption());
      Set<Guess> more =
          each.contains(kept)
              ? each
              : Stream.concat(each.stream(), Stream.of(kept)).collect(Collectors.toSet());
      all.add(more);
    }
    return new Guesses(all);
  }

  public Guesses and(Assumption assumption) {
    return and(Guess.of(assumption));
  }

  @SuppressWarnings("ReferenceEquality") // Paths mostly share the very list.
  public Guesses or(Guesses other) {
    if (alternatives == other.alternatives || isNone() || other.isNone()) {
      return isNone() ? this : other;
    }
    List<Set<Guess>> all = new ArrayList<>(alternatives);
    other.alternatives.forEach(each -> add(each, all));
    if (all.equals(alternatives)) {
      return this;
    }
    all.sort(Comparator.comparing(Guesses::doubtOf));
    return new Guesses(all.subList(0, Math.min(all.size(), MAX_ALTERNATIVES)));
  }

  /** The same paths, as if they had made only these guesses. */
  public Guesses only(Predicate<Guess> counts) {
    if (isNone()) {
      return this;
    }
    List<Set<Guess>> all = new ArrayList<>();
    alternatives.forEach(
        each -> add(each.stream().filter(counts).collect(Collectors.toSet()), all));
    return new Guesses(all);
  }

  /** Whether every path has made such a guess. */
  public boolean restOn(Predicate<Guess> guess) {
    return !only(guess).isNone();
  }

  /** How many such guesses the path with the fewest has made. */
  public long fewest(Predicate<Guess> counts) {
    return alternatives.stream()
        .mapToLong(each -> each.stream().filter(counts).count())
        .min()
        .orElse(0);
  }

  public Confidence confidenceIn(Harm harm) {
    return confidence(guess -> guess.assumption().confidenceIn(harm));
  }

  /** That of the surest path. */
  public Confidence confidence(Function<Guess, Confidence> table) {
    return !restOn(guess -> table.apply(guess) != Confidence.CERTAIN)
        ? Confidence.CERTAIN
        : !restOn(guess -> table.apply(guess) == Confidence.UNFOUNDED)
            ? Confidence.LIKELY
            : Confidence.UNFOUNDED;
  }

  private static int doubtOf(Set<Guess> guesses) {
    int doubt = 0;
    for (Guess guess : guesses) {
      doubt += guess.assumption().doubt();
    }
    return doubt;
  }

  private static void add(Set<Guess> added, List<Set<Guess>> all) {
    if (all.stream().anyMatch(added::containsAll)) {
      return;
    }
    all.removeIf(each -> each.containsAll(added));
    for (Set<Guess> each : all) {
      Set<Guess> shorter = resolved(each, added);
      if (shorter != null) {
        add(shorter, all);
        return;
      }
    }
    all.add(added);
    for (Set<Guess> each : List.copyOf(all)) {
      Set<Guess> shorter = all.contains(each) ? resolved(added, each) : null;
      if (shorter != null) {
        add(shorter, all);
      }
    }
  }

  /** The larger set without the one guess that the smaller has the other way; else null. */
  private static @Nullable Set<Guess> resolved(Set<Guess> smaller, Set<Guess> larger) {
    Guess opposed = null;
    for (Guess guess : smaller) {
      if (!larger.contains(guess)) {
        if (opposed != null || !larger.contains(guess.opposite())) {
          return null;
        }
        opposed = guess.opposite();
      }
    }
    Set<Guess> rest = new HashSet<>(larger);
    return rest.remove(opposed) ? rest : null;
  }
}
