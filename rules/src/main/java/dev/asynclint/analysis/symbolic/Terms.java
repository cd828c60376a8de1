package dev.asynclint.analysis.symbolic;

import static dev.asynclint.analysis.symbolic.Term.Trait.ALLOCATED;
import static dev.asynclint.analysis.symbolic.Term.Trait.BLURRED;
import static dev.asynclint.analysis.symbolic.Term.Trait.COUNT;
import static dev.asynclint.analysis.symbolic.Term.Trait.NEVER_NULL;
import static dev.asynclint.analysis.symbolic.Term.Trait.OF_THE_RECORD;
import static dev.asynclint.analysis.symbolic.Term.Trait.SHARED;
import static dev.asynclint.analysis.symbolic.Term.Trait.VARYING;

import dev.asynclint.analysis.value.Value;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Makes terms, in their simplest form. */
public final class Terms {
  private static final Set<Term.Trait> INHERITED =
      EnumSet.of(OF_THE_RECORD, SHARED, VARYING, BLURRED);

  /** A larger term becomes a symbol, since terms share parts and are searched as trees. */
  private static final int MAX_SIZE = 48;

  private record Key(Object head, List<Term> operands) {}

  private final Map<Key, Term> all = new HashMap<>();
  private final Map<Term, Integer> sizes = new HashMap<>();

  public Term constant(@Nullable Object value) {
    Object plain =
        value instanceof Character letter
            ? (Object) (long) letter
            : value instanceof Number number && number.doubleValue() == (double) number.longValue()
                ? (Object) number.longValue()
                : value;
    return plain == null
        ? make(new Term.Constant(null), List.of(), null)
        : make(new Term.Constant(plain), List.of(), null, NEVER_NULL);
  }

  /** How many terms there are so far, which is the number of the next. */
  public int count() {
    return all.size();
  }

  public Term nothing() {
    return constant(null);
  }

  /** A value that is told from all others by its identity. */
  public Term symbol(Object identity, @Nullable Value origin, Term.Trait... traits) {
    return make(identity, List.of(), origin, traits);
  }

  public Term object(Object identity, @Nullable Value origin) {
    return symbol(identity, origin, ALLOCATED, NEVER_NULL);
  }

  /** A symbol that has the traits of the values that it is made from. */
  public Term derived(
      Object identity, List<Term> sources, @Nullable Value origin, Term.Trait... traits) {
    Set<Term.Trait> inherited = traitsOf(sources, traits);
    return symbol(List.of(identity, inherited), origin, inherited.toArray(Term.Trait[]::new));
  }

  /** The same function of the same operands is the same value. */
  public Term apply(
      Object function, List<Term> operands, @Nullable Value origin, Term.Trait... traits) {
    return make(function, operands, origin, traits);
  }

  public Term not(Term condition) {
    return condition.constant() instanceof Boolean holds
        ? constant(!holds)
        : condition.head() == Term.Operator.NOT
            ? condition.operand(0)
            : operation(Term.Operator.NOT, condition);
  }

  public Term equal(Term one, Term other) {
    if (one.constant() instanceof Boolean truth && other.constant() instanceof Long number) {
      // A class file compares a boolean with a number.
      return constant(truth == (number != 0));
    }
    if (one.equals(other) || (one.isConstant() && other.isConstant())) {
      return constant(one.equals(other));
    }
    boolean swap = one.isConstant() || (!other.isConstant() && one.number() > other.number());
    Term left = swap ? other : one;
    Term right = swap ? one : other;
    if (right.constant() instanceof Boolean holds && left.is(NEVER_NULL)) {
      return holds ? left : not(left);
    }
    return (right.isNull() && left.is(NEVER_NULL))
            || (left.is(ALLOCATED) && (right.is(ALLOCATED) || right.isConstant()))
        ? constant(false)
        : operation(Term.Operator.EQUAL, left, right);
  }

  public Term isNull(Term value) {
    return equal(value, nothing());
  }

  public Term less(Term one, Term other) {
    return one.constant() instanceof Number left && other.constant() instanceof Number right
        ? constant(left.doubleValue() < right.doubleValue())
        : operation(Term.Operator.LESS, one, other);
  }

  public Term plus(Term base, long offset) {
    if (base.constant() instanceof Long number) {
      return constant(number + offset);
    } else if (base.head() == Term.Operator.SUM) {
      return plus(base.operand(0), offset + offsetOf(base));
    }
    return offset == 0 ? base : operation(Term.Operator.SUM, base, constant(offset));
  }

  /** Of a string. */
  public Term length(Term text) {
    return text.constant() instanceof String known
        ? constant(known.length())
        : make(Term.Operator.LENGTH, List.of(text), null, NEVER_NULL, COUNT);
  }

  public Term operation(Object operator, Term... operands) {
    return make(operator, List.of(operands), null, NEVER_NULL);
  }

  /** A sum without its constant. */
  public static Term baseOf(Term number) {
    return number.head() == Term.Operator.SUM ? number.operand(0) : number;
  }

  public static long offsetOf(Term number) {
    return number.head() == Term.Operator.SUM && number.operand(1).constant() instanceof Long offset
        ? offset
        : 0;
  }

  private Term make(
      Object head, List<Term> operands, @Nullable Value origin, Term.Trait... traits) {
    Key key = new Key(head, operands);
    Term term = all.get(key);
    if (term == null) {
      int size = 1;
      for (Term operand : operands) {
        size += sizes.getOrDefault(operand, 1);
      }
      boolean isTooLarge =
          size > MAX_SIZE && !(head instanceof Term.Operator || head instanceof Term.IsA);
      term =
          new Term(
              all.size(),
              isTooLarge ? key : head,
              isTooLarge ? List.of() : operands,
              traitsOf(operands, traits),
              origin);
      all.put(key, term);
      if (!isTooLarge && size > 1) {
        sizes.put(term, size);
      }
    }
    return term;
  }

  private static Set<Term.Trait> traitsOf(List<Term> sources, Term.Trait... own) {
    Set<Term.Trait> traits = EnumSet.noneOf(Term.Trait.class);
    sources.forEach(source -> traits.addAll(source.traits()));
    traits.retainAll(INHERITED);
    Collections.addAll(traits, own);
    return traits;
  }
}
