package dev.asynclint.analysis.ir;

import dev.asynclint.model.Expr;
import dev.asynclint.model.NamedType;
import dev.asynclint.model.Names;
import dev.asynclint.model.Type;
import dev.asynclint.model.Variable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Collects the blocks of one body as they are written. */
final class Emitter {
  private static final Type ANY = new NamedType(Names.OBJECT);

  private final List<Block> blocks = new ArrayList<>();
  private Block current = new Block();
  private Block.Surroundings surroundings = current.surroundings;

  Emitter() {
    start(current);
  }

  List<Block> blocks() {
    return blocks;
  }

  static Variable temporary() {
    return new Variable("", ANY);
  }

  void emit(Instruction instruction) {
    current.instructions.add(instruction);
  }

  void discard(Variable value) {
    current.discarded.add(value);
  }

  Variable constant(@Nullable Object value) {
    Variable target = temporary();
    emit(new Instruction.Constant(target, value));
    return target;
  }

  Variable compute(Expr.Operator operator, List<Variable> operands) {
    Variable target = temporary();
    emit(new Instruction.Compute(target, operator, operands));
    return target;
  }

  /** Ends the current block, and goes on in the next. */
  void end(Terminator terminator, Block next) {
    current.terminator = terminator;
    start(next);
  }

  /** What follows is not reached from here. */
  void end(Terminator terminator) {
    end(terminator, new Block());
  }

  void goOnIn(Block next) {
    end(new Terminator.Goto(next), next);
  }

  Block.Surroundings surroundings() {
    return surroundings;
  }

  /** Applies from the next block on. */
  void surround(Block.Surroundings around) {
    surroundings = around;
  }

  void setConditional(boolean isConditional) {
    surroundings =
        new Block.Surroundings(surroundings.loops(), surroundings.handlers(), isConditional);
  }

  private void start(Block block) {
    block.number = blocks.size();
    block.surroundings = surroundings;
    blocks.add(block);
    current = block;
  }
}
