package dev.asynclint.analysis.ir;

import dev.asynclint.model.Stmt;
import dev.asynclint.model.Variable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How a block ends. */
public sealed interface Terminator {
  default List<Block> targets() {
    return List.of();
  }

  /** The variable that it reads. */
  default @Nullable Variable operand() {
    return null;
  }

  /** A jump. One to the head of a loop around it starts the next round. */
  record Goto(Block next) implements Terminator {
    @Override
    public List<Block> targets() {
      return List.of(next);
    }
  }

  /** A choice. The exit is where the loop ends, if this is a part of a loop's test. */
  record Branch(Variable operand, Block whenTrue, Block whenFalse, @Nullable Block loopExit)
      implements Terminator {
    @Override
    public List<Block> targets() {
      return List.of(whenTrue, whenFalse);
    }
  }

  /** The end of the body, with its statement unless that is the body's last. */
  record Return(@Nullable Variable operand, Stmt.@Nullable Return early) implements Terminator {}

  /** The statement is null where a {@code finally} passes on what it interrupted. */
  record Throw(Variable operand, Stmt.@Nullable Throw statement) implements Terminator {}
}
