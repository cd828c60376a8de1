package dev.asynclint.analysis.exec;

import dev.asynclint.analysis.confidence.Assumption;
import dev.asynclint.analysis.confidence.Guesses;
import dev.asynclint.analysis.symbolic.Term;
import java.math.BigInteger;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What holds on the ways to one instruction. */
public sealed class PathConditions permits Access {
  /** That of its bit in {@link State#calls}. */
  final int number;

  private final Guards guards;
  private final Set<BigInteger> ways = new LinkedHashSet<>();
  private boolean isLocked = true;
  private @Nullable PathConditions withoutFailure;

  PathConditions(Guards guards, int number) {
    this.guards = guards;
    this.number = number;
  }

  void add(Point at, State state) {
    ways.add(state.outcomes);
    isLocked &= at.isLocked() || state.locksHeld > 0;
    if (state.failure == null) {
      withoutFailure = withoutFailure == null ? new PathConditions(guards, number) : withoutFailure;
      withoutFailure.ways.add(state.outcomes);
    }
  }

  /** The ways on which nothing has failed; null where there is none. */
  public @Nullable PathConditions withoutFailure() {
    return withoutFailure;
  }

  public boolean isLocked() {
    return isLocked;
  }

  /**
   * For each way, the outcomes of its tests of some kind, however they are spelled and wherever.
   */
  public List<Map<Term, Boolean>> conditions(Predicate<Term> kind) {
    return guards.in(ways, kind);
  }

  /** Whether it runs only for some outcomes of such tests. */
  public boolean areGuardedBy(Predicate<Term> kind) {
    Guesses all = Guesses.NEVER;
    for (Map<Term, Boolean> way : conditions(kind)) {
      all = all.or(Guesses.of(Assumption.STATE, way));
    }
    return !ways.isEmpty() && !all.isNone();
  }

  public boolean alwaysFollowAFailure() {
    return !ways.isEmpty() && withoutFailure == null;
  }

  /** Whether it runs only after a failure, or when what outlives the record says so. */
  public boolean dependOnState() {
    return withoutFailure == null || areGuardedBy(Term::isState);
  }
}
