package dev.asynclint.analysis.ir;

import dev.asynclint.model.Stmt;
import dev.asynclint.model.Variable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Instructions that run in a row. Blocks are numbered so that only a loop jumps backwards. */
public final class Block {
  /**
   * Where an exception goes.
   *
   * @param clause null for a {@code finally}
   */
  public record Handler(Stmt.@Nullable Catch clause, Variable exception, Block block) {}

  /**
   * A loop, whose blocks are numbered in a row from its head.
   *
   * @param steps the variables that it counts, and whether upwards
   */
  public record Loop(Block head, Map<Variable, Boolean> steps) {}

  /**
   * What stands around a block.
   *
   * @param loops outermost first
   * @param handlers innermost first
   * @param isConditional whether some run of the body may not come here
   */
  public record Surroundings(List<Loop> loops, List<Handler> handlers, boolean isConditional) {}

  final List<Instruction> instructions = new ArrayList<>();
  final Set<Variable> live = new HashSet<>();
  final Set<Variable> discarded = new HashSet<>();
  Terminator terminator = new Terminator.Return(null, null);
  Surroundings surroundings = new Surroundings(List.of(), List.of(), false);
  int number;

  public List<Instruction> instructions() {
    return instructions;
  }

  public Terminator terminator() {
    return terminator;
  }

  public Surroundings surroundings() {
    return surroundings;
  }

  public int number() {
    return number;
  }

  /** Whether the variable's value on entry may still be read. */
  public boolean needs(Variable variable) {
    return live.contains(variable);
  }

  /** Whether nothing reads the value that an instruction of this block gives. */
  public boolean discards(Variable target) {
    return discarded.contains(target);
  }

  /** Whether a {@code catch} of this body stands around it. */
  public boolean isCaught() {
    return surroundings.handlers().stream().anyMatch(handler -> handler.clause() != null);
  }
}
