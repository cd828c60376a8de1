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
  /** Where an exception goes. The clause is null for a {@code finally}. */
  public record Handler(Stmt.@Nullable Catch clause, Variable exception, Block block) {}

  /** Its blocks are numbered in a row. The steps are its counters, and whether they go up. */
  public record Loop(Block head, Map<Variable, Boolean> steps) {}

  /** The loops around a block, outermost first, and its handlers, innermost first. */
  public record Surroundings(List<Loop> loops, List<Handler> handlers, boolean isLocked) {}

  final List<Instruction> instructions = new ArrayList<>();
  final List<Block> predecessors = new ArrayList<>();
  final Set<Variable> live = new HashSet<>();
  final Set<Variable> discarded = new HashSet<>();
  Terminator terminator = new Terminator.Return(null, null);
  Surroundings surroundings = new Surroundings(List.of(), List.of(), false);
  boolean isConditional = true;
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

  /** Where it can go, by a jump or by an exception. */
  public List<Block> successors() {
    List<Block> all = new ArrayList<>(terminator.targets());
    surroundings.handlers().forEach(handler -> all.add(handler.block()));
    return all;
  }

  /** Whether some run of the body that returns does not come here. */
  public boolean isConditional() {
    return isConditional;
  }

  /** Whether the variable's value on entry may still be read. */
  public boolean needs(Variable variable) {
    return live.contains(variable);
  }

  /** Whether nothing reads the value that an instruction of this block gives. */
  public boolean discards(Variable target) {
    return discarded.contains(target);
  }
}
