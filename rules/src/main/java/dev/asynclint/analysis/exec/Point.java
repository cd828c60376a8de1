package dev.asynclint.analysis.exec;

import dev.asynclint.analysis.ir.Block;
import dev.asynclint.analysis.ir.Instruction;
import dev.asynclint.analysis.value.Frame;
import dev.asynclint.model.Method;
import dev.asynclint.model.Span;
import org.jspecify.annotations.Nullable;

/** An instruction that is being run, and what stands around it, here or in its callers. */
record Point(
    Activation activation,
    Block block,
    Instruction instruction,
    boolean isCaught,
    boolean isConditional,
    boolean isLocked) {
  static Point at(Instruction instruction, Block block, Activation body) {
    Point from = body.from();
    boolean isCaught = from != null && from.isCaught;
    for (Block.Handler handler : block.surroundings().handlers()) {
      isCaught |= handler.clause() != null;
    }
    boolean isConditional = block.isConditional() || (from != null && from.isConditional);
    boolean isLocked =
        block.surroundings().isLocked()
            || (from != null && from.isLocked)
            || (body.frame().code() instanceof Method method
                && method.is(Method.Trait.SYNCHRONIZED));
    return new Point(body, block, instruction, isCaught, isConditional, isLocked);
  }

  /** That of the whole body, where the instruction has none. */
  static @Nullable Span spanOf(Instruction instruction, Frame frame) {
    Span span = instruction instanceof Instruction.Invoke invoke ? invoke.call().span() : null;
    span = instruction instanceof Instruction.Load load ? load.read().span() : span;
    span = instruction instanceof Instruction.Store store ? store.place().span() : span;
    return (span != null && span.isWritten()) ? span : frame.code().span();
  }
}
