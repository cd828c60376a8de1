package dev.asynclint.analysis.frequency;

import static dev.asynclint.analysis.symbolic.Term.Trait.COUNT;
import static dev.asynclint.analysis.symbolic.Term.Trait.NEVER_NULL;
import static dev.asynclint.analysis.symbolic.Term.Trait.OF_THE_RECORD;
import static dev.asynclint.analysis.symbolic.Term.Trait.SHARED;
import static dev.asynclint.analysis.symbolic.Term.Trait.VARYING;

import dev.asynclint.analysis.confidence.Assumption;
import dev.asynclint.analysis.confidence.Guesses;
import dev.asynclint.analysis.exec.Ending;
import dev.asynclint.analysis.exec.Location;
import dev.asynclint.analysis.symbolic.Facts;
import dev.asynclint.analysis.symbolic.Heap;
import dev.asynclint.analysis.symbolic.Term;
import dev.asynclint.analysis.symbolic.Terms;
import dev.asynclint.model.Field;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What earlier records have left, in which the tests of the next one can be worked out. */
record CarriedState(Heap heap, Facts facts) {
  static CarriedState of(Ending ending) {
    return new CarriedState(ending.heap(), ending.facts());
  }

  Guesses allows(List<Map<Term, Boolean>> ways) {
    return ways.stream()
        .map(this::allows)
        .filter(Objects::nonNull)
        .reduce(Guesses.NEVER, Guesses::or);
  }

  @Override
  public int hashCode() {
    return facts.hashCode();
  }

  /**
   * The guesses under which a path with these tests is taken again; null if it is not. What has
   * just been set up is taken not to be null, empty or a marker such as -1.
   */
  @Nullable Guesses allows(Map<Term, Boolean> conditions) {
    Map<Term, Boolean> guessed = new HashMap<>();
    Facts known = facts;
    for (Map.Entry<Term, Boolean> condition : conditions.entrySet()) {
      Term test = next(condition.getKey(), true);
      boolean holds = condition.getValue();
      boolean isOpen =
          !test.equals(condition.getKey())
              && known.assuming(test, !holds) != null
              && !next(condition.getKey(), false).equals(condition.getKey());
      Facts before = known;
      known = known.assuming(test, holds);
      if (known == null || (isOpen && findsNothing(test, holds, before))) {
        return null;
      }
      // A counter is seldom at one value, so it takes no guess that it is at another.
      boolean isAtOneCount =
          test.is(Term.Operator.EQUAL) && test.operand(1).constant() instanceof Long;
      if (isOpen && !findsNothing(test, !holds, before) && (holds || !isAtOneCount)) {
        guessed.put(condition.getKey(), holds);
      }
    }
    return Guesses.of(Assumption.STATE, guessed);
  }

  /** After any number of further records that end in this way. */
  CarriedState then(Ending ending) {
    Terms terms = heap.terms();
    Heap later = heap.copy();
    Facts known = facts;
    for (Map.Entry<Term, Map<Object, Term>> object : ending.heap().sharedPart().entrySet()) {
      for (Map.Entry<Object, Term> slot : object.getValue().entrySet()) {
        Term value = next(slot.getValue(), true);
        if (slot.getValue().is(Term.Operator.SUM)) {
          Term beyond = terms.symbol(List.of(ending, value), null, SHARED, NEVER_NULL);
          boolean rises = Terms.offsetOf(slot.getValue()) > 0;
          Term isBefore =
              rises
                  ? terms.less(beyond, facts.simplest(value))
                  : terms.less(facts.simplest(value), beyond);
          known = Objects.requireNonNullElse(known.assuming(isBefore, false), known);
          value = beyond;
        }
        later.write(next(object.getKey(), true), slot.getKey(), value);
      }
    }
    return new CarriedState(later, known);
  }

  /** What the next record finds for the term. The flag says whether clocks and the like move on. */
  private Term next(Term term, boolean moves) {
    Terms terms = heap.terms();
    if (term.operands().isEmpty()) {
      return (moves && term.is(VARYING)) ? terms.apply(this.getClass(), List.of(term), null) : term;
    }
    List<Term> operands =
        new ArrayList<>(term.operands().stream().map(part -> next(part, moves)).toList());
    Object slot = term.is(Term.Operator.LENGTH) ? Heap.Slot.SIZE : Location.of(term).slot();
    Term written = heap.written(operands.get(0), slot);
    // Another entry may be asked for next, unless the key cannot change.
    boolean mayMiss =
        slot instanceof Heap.Key entry
            && !entry.key().isConstant()
            && !(entry.key().head() instanceof Field field && field.isFinal());
    boolean isAsked =
        !(term.head() instanceof Field)
            && (term.is(Term.Operator.LENGTH)
                || !(term.head() instanceof Enum<?> || term.head() instanceof Term.IsA));
    if (written != null && slot != Heap.Slot.SIZE && Long.valueOf(0).equals(written.constant())) {
      // A count that is put back to zero is one that something raises.
      return terms.symbol(List.of(term, written), null, SHARED, NEVER_NULL, COUNT);
    } else if (written != null) {
      return mayMiss ? terms.symbol(List.of(term, slot), null, SHARED, VARYING) : written;
    } else if (isAsked && heap.written(operands.get(0), Heap.Slot.VERSION) != null) {
      operands.add(heap.written(operands.get(0), Heap.Slot.VERSION));
    }
    return operands.equals(term.operands()) ? term : terms.like(term, operands);
  }

  private boolean findsNothing(Term test, boolean holds, Facts before) {
    Facts then = before.assuming(test, holds);
    if (test.is(VARYING) || then == null || test.nullTested() != null) {
      return holds && !test.is(VARYING) && test.nullTested() != null;
    }
    return test.operands().stream()
        .filter(
            side -> side.is(Term.Operator.LENGTH) || (side.is(OF_THE_RECORD) && side.isSymbol()))
        .anyMatch(side -> then.imply(heap.terms().less(side, heap.terms().constant(1))));
  }
}
