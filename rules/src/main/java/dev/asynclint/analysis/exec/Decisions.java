package dev.asynclint.analysis.exec;

import dev.asynclint.analysis.confidence.Assumption;
import dev.asynclint.analysis.confidence.Guess;
import dev.asynclint.analysis.confidence.Guesses;
import dev.asynclint.analysis.symbolic.Facts;
import dev.asynclint.analysis.symbolic.Heap;
import dev.asynclint.analysis.symbolic.Term;
import dev.asynclint.analysis.value.Value;
import dev.asynclint.model.Field;
import dev.asynclint.model.Names;
import dev.asynclint.model.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;

/** Forks a path on a condition, and notes what each way takes for granted. */
final class Decisions {
  /** One outcome of a condition. */
  record Way(State state, boolean holds) {}

  private final Machine machine;

  Decisions(Machine machine) {
    this.machine = machine;
  }

  /** The outcomes that the facts allow, the true one first. */
  List<Way> decide(Term condition, State state) {
    examine(condition, state);
    Facts ifTrue = state.facts.assuming(condition, true);
    Facts ifFalse = state.facts.assuming(condition, false);
    if (ifTrue == null || ifFalse == null) {
      state.facts = ifTrue != null ? ifTrue : Objects.requireNonNullElse(ifFalse, state.facts);
      return ifTrue == null && ifFalse == null
          ? List.of()
          : List.of(new Way(state, ifTrue != null));
    }
    state.hasForked = true;
    State other = state.copy();
    guess(condition, true, state);
    guess(condition, false, other);
    state.facts = ifTrue;
    other.facts = ifFalse;
    return List.of(new Way(state, true), new Way(other, false));
  }

  /** Goes on from each outcome. */
  List<Exit> fork(Term condition, State state, BiFunction<State, Boolean, List<Exit>> next) {
    List<Exit> exits = new ArrayList<>();
    decide(condition, state).forEach(way -> exits.addAll(next.apply(way.state(), way.holds())));
    return exits;
  }

  /** The code asks about the term, and so does not take a missing value for a real one. */
  void examine(Term term, State state) {
    Term missing = state.unexamined;
    // A test for null, or a static helper that may be one. Any other use takes the value as real.
    if (missing != null
        && (term.equals(missing)
            || term.any(
                part ->
                    part.operands().stream().anyMatch(missing::equals)
                        && !(part.head() instanceof UnseenCalls.Query query
                            && !query.isStatic())))) {
      state.unexamined = null;
    }
  }

  /** A loop ends that might have gone on. */
  void endLoop(Term condition, State state, int rounds) {
    boolean isOverData =
        isOfThisRecord(condition) || condition.any(part -> part.head() == Term.Operator.LENGTH);
    if (rounds == 0) {
      state.guessing(
          isOverData && !wasCounted(condition, state)
              ? Assumption.NO_ROUND
              : Assumption.NO_ROUND_THOUGH_COUNTED);
    } else if (isOverData) {
      state.doubts = state.doubts.and(Assumption.NO_MATCH);
    } else {
      state.doubts = Guesses.NONE;
    }
  }

  /**
   * Whether unseen code has been asked about the collection, and may have said that there is some.
   */
  private static boolean wasCounted(Term condition, State state) {
    return state.facts.subjects().stream()
        .anyMatch(
            known ->
                known.any(
                    part ->
                        part.head() instanceof UnseenCalls.Query query
                            && query.isCount()
                            && condition.any(
                                size ->
                                    size.head() == Term.Operator.LENGTH
                                        && part.operands().stream()
                                            .anyMatch(subject -> size.any(subject::equals)))));
  }

  /** A loop goes on that might have ended. */
  void continueLoop(Term condition, State state) {
    if (state.isDone(machine.run.result)
        && condition.any(part -> part.head() instanceof UnseenCalls.Query)
        && !condition.any(part -> part.head() == Term.Operator.LENGTH)) {
      state.guessing(Assumption.SECOND_MATCH);
    }
  }

  /** A number that stands for this one and all that come after it. */
  Term beyond(Term number, boolean upwards, Object identity, State state, Term.Trait... traits) {
    Term later = machine.terms.derived(identity, List.of(number), null, traits);
    Term isBefore = upwards ? machine.terms.less(later, number) : machine.terms.less(number, later);
    state.facts = Objects.requireNonNullElse(state.facts.assuming(isBefore, false), state.facts);
    return later;
  }

  boolean isOfThisRecord(Term term) {
    return term.is(Term.Trait.OF_THE_RECORD)
        && term.any(
            part ->
                part.operands().isEmpty()
                    && part.is(Term.Trait.OF_THE_RECORD)
                    && part.number() >= machine.run.firstTerm);
  }

  private void guess(Term written, boolean outcome, State state) {
    boolean isNegated = written.head() == Term.Operator.NOT;
    Term test = isNegated ? written.operand(0) : written;
    boolean holds = outcome != isNegated;
    boolean findsNull = holds && test.head() == Term.Operator.EQUAL && test.operand(1).isNull();
    Promise result = state.promises.get(machine.run.result);
    boolean isAnswered = result != null && result.isDone();
    boolean isInSight = result != null && !result.isEscaped();

    if (state.facts.haveForgotten(test)) {
      state.guesses = state.guesses.and(new Guess(Assumption.DROPPED_DETAIL, test, holds));
    }
    if (findsNull) {
      state.guessing(Assumption.NO_ANSWER);
    }
    boolean comparesNumbers =
        test.head() == Term.Operator.LESS
            || (test.head() == Term.Operator.EQUAL && !test.operand(1).isNull());
    if ((findsNull && test.operand(0).head() instanceof ValueCalls.Miss miss && miss.isClaim())
        || (state.hasCounted && comparesNumbers && isOfThisRecord(test))) {
      state.doubts = state.doubts.and(Assumption.LEFT_TO_ANOTHER);
    } else if (!isOfThisRecord(test)
        && (test.is(Term.Trait.SHARED) || test.any(machine.run.inherited::contains))) {
      guessState(test, holds, isAnswered, state);
    } else if (findsNull) {
      state.doubts =
          state.doubts.and(
              new Guess(
                  isSeldomNull(test.operand(0)) ? Assumption.UNLIKELY_NULL : Assumption.NO_ANSWER,
                  test,
                  true));
    } else if (test.head() instanceof Term.IsA kind
        && holds
        && kind.type().isA("java.util.concurrent.CancellationException")) {
      state.guessing(Assumption.CANCELLATION);
    } else if (isAnswered && holds && isInSight && hasMatchedBefore(test, state)) {
      state.guessing(Assumption.SECOND_MATCH);
    } else if (!holds && endsAList(test, state)) {
      state.doubts = state.doubts.and(new Guess(Assumption.UNLISTED_KIND, test, false));
    } else if (holds) {
      // One of the listed kinds has been found after all.
      state.doubts = state.doubts.only(guess -> guess.assumption() != Assumption.UNLISTED_KIND);
    }
  }

  private void guessState(Term test, boolean holds, boolean isAnswered, State state) {
    noteTested(test);
    Set<Term> inherited = machine.run.inherited;
    if (inherited.isEmpty()
        || !(test.is(Term.Trait.VARYING)
            || test.any(inherited::contains)
            || state.facts.haveForgotten(test))) {
      Guess guess = new Guess(Assumption.STATE, test, holds);
      state.doubts = machine.obligations.isOpen(state) ? state.doubts.and(guess) : Guesses.NONE;
      state.guesses =
          isAnswered && !test.any(part -> part.head() == Term.Operator.LENGTH)
              ? state.guesses.and(guess)
              : state.guesses;
      return;
    }
    if (findsNothing(test, holds, state)) {
      state.guessing(Assumption.SPOILT_SET_UP);
    } else if (!findsNothing(test, !holds, state)
        && (holds
            || test.head() != Term.Operator.EQUAL
            || !(test.operand(1).constant() instanceof Long))) {
      // A counter is seldom at one value, so it takes no guess that it is at another.
      state.guesses = state.guesses.and(new Guess(Assumption.STATE_THAT_CHANGED, test, holds));
    }
  }

  private void noteTested(Term test) {
    if (machine.testedState.add(test)) {
      if (test.head() instanceof Field field) {
        machine.testedState.add(field);
      }
      test.operands().forEach(this::noteTested);
    }
  }

  /** Whether what an earlier record has loaded turns out to be null or empty. */
  private boolean findsNothing(Term test, boolean holds, State state) {
    if (test.is(Term.Trait.VARYING)) {
      return false;
    } else if (test.head() == Term.Operator.EQUAL && test.operand(1).isNull()) {
      return holds && machine.run.inherited.contains(test.operand(0));
    }
    Facts then = state.facts.assuming(test, holds);
    return then != null
        && test.operands().stream()
            .anyMatch(
                side ->
                    side.head() == Term.Operator.LENGTH
                        && then.imply(machine.terms.equal(side, machine.terms.constant(0))));
  }

  /** A future, a connection or a collection is null only where a map or a queue has none. */
  private boolean isSeldomNull(Term value) {
    Type type = machine.declaredTypes.get(value);
    return type != null
        && !(value.head() instanceof ValueCalls.Miss)
        && (value.origin() instanceof Value.Returned
            ? Names.isFuture(type) || type.isA("java.lang.AutoCloseable")
            : value.operands().isEmpty() && type.isA(Names.COLLECTION));
  }

  /** Whether this test of another element, or another opaque test of the same data, has held. */
  private static boolean hasMatchedBefore(Term test, State state) {
    return state.facts.subjects().stream()
            .anyMatch(
                earlier ->
                    isOpaque(earlier)
                        && isOpaque(test)
                        && !test.any(earlier::equals)
                        && earlier.any(
                            part ->
                                part.operands().isEmpty()
                                    && part.is(Term.Trait.OF_THE_RECORD)
                                    && test.any(part::equals)))
        || test.any(
            part ->
                part.head() == Heap.Index.class
                    && !Long.valueOf(0)
                        .equals(part.operand(part.operands().size() - 1).constant()));
  }

  private static boolean isOpaque(Term test) {
    return test.any(
        part ->
            part.head() instanceof UnseenCalls.Query
                || part.head() instanceof Term.IsA
                || part.head() == Term.Operator.HAS_PART
                || part.head() instanceof Field);
  }

  /** Whether the test is the last of several, over classes or over values that may be few. */
  private boolean endsAList(Term test, State state) {
    if (test.head() instanceof Term.IsA) {
      return state.facts.subjects().stream()
          .anyMatch(
              earlier ->
                  earlier.head() instanceof Term.IsA && earlier.operand(0).equals(test.operand(0)));
    }
    if (test.head() != Term.Operator.EQUAL) {
      return false;
    }
    Term subject = test.operand(0);
    return test.any(
            part ->
                part.head() instanceof Field constant
                    && part.operands().contains(machine.statics)
                    && constant.owner().isPartlyUnknown())
        || (subject.operands().isEmpty()
            && subject.origin() == null
            && subject.is(Term.Trait.NEVER_NULL)
            && state.facts.exclusionsOf(subject) > 0)
        || (subject.is(Term.Trait.VARYING) && state.facts.exclusionsOf(subject) > 0);
  }
}
