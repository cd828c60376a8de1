package dev.asynclint.analysis.symbolic;

import dev.asynclint.analysis.value.Value;
import dev.asynclint.model.Type;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A symbolic value. {@link Terms} makes one object for each, so they compare by identity. */
public final class Term {
  /** What is known of where a value comes from. The first four pass on to what is made from it. */
  public enum Trait {
    /** It depends on the record, or on the answer to a request. */
    OF_THE_RECORD,
    /** It is read from what outlives the record. */
    SHARED,
    /** It depends on something that changes by itself, such as the time. */
    VARYING,
    /** It stands for values that were joined to bound the work. */
    BLURRED,
    NEVER_NULL,
    /** An object or a closure that this run has made, whose parts are in the heap. */
    ALLOCATED,
    /** A count, which is not negative. */
    COUNT
  }

  /** The operations that {@link Facts} reason about. */
  public enum Operator {
    NOT,
    EQUAL,
    LESS,
    /** The first operand and a constant. */
    SUM,
    DIFFERENCE,

    /** Whether a string starts with the other. */
    HAS_PREFIX,
    /** Whether a string has the other somewhere in it. */
    HAS_PART,
    LENGTH
  }

  /** The head of a constant: null, a boolean, a {@code Long}, a string, or an enum's field. */
  record Constant(@Nullable Object value) {}

  /** The head of a type test. The kinds are all that the operand can be, if those are known. */
  public record IsA(Type type, List<Type> kinds) {}

  private final int number;
  private final Object head;
  private final List<Term> operands;
  final Set<Trait> traits;
  int size = 1;
  private final @Nullable Value origin;
  private @Nullable List<Term> symbols;
  private @Nullable Type declaredType;

  Term(int number, Object head, List<Term> operands, Set<Trait> traits, @Nullable Value origin) {
    this.number = number;
    this.head = head;
    this.operands = operands;
    this.traits = traits;
    this.origin = origin;
    operands.forEach(operand -> size += operand.size);
  }

  /** The operator, function or place that, with the operands, identifies it. */
  public Object head() {
    return head;
  }

  public List<Term> operands() {
    return operands;
  }

  public Term operand(int index) {
    return operands.get(index);
  }

  public boolean is(Trait trait) {
    return traits.contains(trait);
  }

  /** The closure, instantiation or call that gave it, where there is one. */
  public @Nullable Value origin() {
    return origin;
  }

  /** That of the first variable or field that has held it. */
  public @Nullable Type declaredType() {
    return declaredType;
  }

  public void declare(Type type) {
    declaredType = (declaredType != null || isConstant()) ? declaredType : type;
  }

  /** Its exact class, or a closure's interface; null where that is not known. */
  public @Nullable Type exactType() {
    boolean isMade = origin instanceof Value.Made || origin instanceof Value.Lambda;
    return (origin != null && (isMade || origin instanceof Value.Self)) ? origin.type() : null;
  }

  public boolean isConstant() {
    return head instanceof Constant;
  }

  /** Whether it has no parts, and is no constant. */
  public boolean isSymbol() {
    return operands.isEmpty() && !isConstant();
  }

  public boolean is(Operator operator) {
    return head == operator;
  }

  public boolean has(Operator operator) {
    return any(part -> part.is(operator));
  }

  /** The term that this one compares with null; null if it is no such test. */
  public @Nullable Term nullTested() {
    return is(Operator.EQUAL) && operand(1).isNull() ? operand(0) : null;
  }

  /** Whether it outlives the record, and does not depend on it. */
  public boolean isState() {
    return is(Trait.SHARED) && !is(Trait.OF_THE_RECORD);
  }

  /** Null for null, and for what is no constant. */
  public @Nullable Object constant() {
    return head instanceof Constant constant ? constant.value() : null;
  }

  /** Whether it is known to be a floating-point number. */
  public boolean isReal() {
    Type type = declaredType != null || origin == null ? declaredType : origin.type();
    return constant() instanceof Double
        || constant() instanceof Float
        || (type != null && type.name().matches("double|float|java.lang.(Double|Float)"));
  }

  public boolean isNull() {
    return head instanceof Constant constant && constant.value() == null;
  }

  /** Whether this term or a part of it passes the test. */
  public boolean any(Predicate<Term> test) {
    if (test.test(this)) {
      return true;
    }
    for (Term operand : operands) {
      if (operand.any(test)) {
        return true;
      }
    }
    return false;
  }

  /** The symbols that it is made of. */
  public List<Term> symbols() {
    if (symbols == null) {
      Set<Term> all = new LinkedHashSet<>(isSymbol() ? List.of(this) : List.of());
      operands.forEach(operand -> all.addAll(operand.symbols()));
      symbols = List.copyOf(all);
    }
    return symbols;
  }

  /** Terms are numbered as they are made. */
  public int number() {
    return number;
  }

  @Override
  public boolean equals(Object other) {
    return this == other;
  }

  @Override
  public int hashCode() {
    return number;
  }
}
