package dev.asynclint.analysis.ir;

import dev.asynclint.model.Call;
import dev.asynclint.model.Closure;
import dev.asynclint.model.Expr;
import dev.asynclint.model.Stmt;
import dev.asynclint.model.Variable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One step in a block. Its operands are variables: the user's own, or temporaries. */
public sealed interface Instruction {
  /** Null for one that gives no value. */
  default @Nullable Variable target() {
    return null;
  }

  default List<Variable> operands() {
    return List.of();
  }

  /** Null, a boolean, a number, a character or a string. */
  record Constant(Variable target, @Nullable Object value) implements Instruction {}

  /** Of the one operand. The assignment is the user's, where there is one. */
  record Copy(Variable target, List<Variable> operands, Expr.@Nullable Assign written)
      implements Instruction {}

  /** An operator other than {@code AND} and {@code OR}, which are branches. */
  record Compute(Variable target, Expr.Operator operator, List<Variable> operands)
      implements Instruction {}

  /** A read of a field; a static one has no operand. */
  record Load(Variable target, Expr.FieldRead read, List<Variable> operands)
      implements Instruction {}

  /** A write of a field. The last operand is the value, and one before it the object. */
  record Store(Expr.FieldRead place, Expr value, List<Variable> operands) implements Instruction {}

  /** The operands are the array, the index and the value. */
  record StoreElement(List<Variable> operands) implements Instruction {}

  /** The one operand is tested. */
  record TypeTest(Variable target, Expr.InstanceOf test, List<Variable> operands)
      implements Instruction {}

  /** The operands are the variables that it captures. */
  record MakeClosure(Variable target, Closure closure, List<Variable> operands)
      implements Instruction {}

  /** The operands are the call's own, and then what a new object of an inner class captures. */
  record Invoke(Variable target, Call call, List<Variable> operands) implements Instruction {}

  /**
   * Marks the way that a statement's choice has gone, so that a finding can name it.
   *
   * @param taken the case of a switch; null for any other statement, and where none matches
   * @param holds the outcome of an {@code if}
   * @param operands the variables that the other ways use
   */
  record Choice(Stmt statement, Stmt.@Nullable Case taken, boolean holds, List<Variable> operands)
      implements Instruction {}
}
