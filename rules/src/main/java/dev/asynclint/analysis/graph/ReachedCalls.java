package dev.asynclint.analysis.graph;

import dev.asynclint.analysis.ir.Block;
import dev.asynclint.analysis.ir.Bodies;
import dev.asynclint.analysis.ir.Instruction;
import dev.asynclint.analysis.ir.Terminator;
import dev.asynclint.analysis.value.Frame;
import dev.asynclint.analysis.value.Value;
import dev.asynclint.analysis.value.Values;
import dev.asynclint.model.Call;
import dev.asynclint.model.Expr;
import dev.asynclint.model.Variable;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the calls of a frame that its constants do not rule out, in the order in which they run.
 */
final class ReachedCalls {
  private final Frame frame;
  private final Values values;
  private final Map<Variable, Optional<Value.Constant>> temporaries = new HashMap<>();

  private ReachedCalls(Frame frame, Values values) {
    this.frame = frame;
    this.values = values;
  }

  static Set<Call> in(Frame frame, Values values) {
    ReachedCalls search = new ReachedCalls(frame, values);
    Set<Call> calls = new LinkedHashSet<>();
    Block entry = values.scope().bodies().entryOf(frame.body());
    Set<Block> seen = new HashSet<>(Set.of(entry));
    Queue<Block> pending = new PriorityQueue<>(Comparator.comparing(Block::number));
    for (Block block = entry; block != null; block = pending.poll()) {
      for (Instruction instruction : block.instructions()) {
        if (instruction instanceof Instruction.Invoke invoke) {
          calls.add(invoke.call());
        } else {
          search.fold(instruction);
        }
      }
      Stream.concat(
              search.successorsOf(block).stream(),
              block.surroundings().handlers().stream().map(Block.Handler::block))
          .filter(seen::add)
          .forEach(pending::add);
    }
    return calls;
  }

  private List<Block> successorsOf(Block block) {
    if (block.terminator() instanceof Terminator.Branch branch && branch.loopExit() == null) {
      Value.Constant condition = constantOf(branch.operand());
      if (condition != null && condition.constant() instanceof Boolean holds) {
        return List.of(holds ? branch.whenTrue() : branch.whenFalse());
      }
    }
    return block.terminator().successors();
  }

  private void fold(Instruction instruction) {
    Variable target = instruction.target();
    Value.Constant value = null;
    if (instruction instanceof Instruction.Constant constant) {
      value = new Value.Constant(constant.value());
    } else if (instruction instanceof Instruction.Load load && load.read().field().isFinal()) {
      temporaries.put(load.target(), Optional.ofNullable(values.constant(load.read(), frame)));
      return;
    } else if (instruction instanceof Instruction.Compute test && test.operands().size() == 2) {
      boolean isNeverNull =
          isObject(test.operands().get(0))
              && Value.Constant.NULL.equals(constantOf(test.operands().get(1)));
      Value.Constant left =
          isNeverNull ? new Value.Constant("some object") : constantOf(test.operands().get(0));
      Value.Constant right = left == null ? null : constantOf(test.operands().get(1));
      Boolean holds =
          (left == null || right == null)
              ? null
              : compare(test.operator(), left.constant(), right.constant());
      value = holds == null ? null : new Value.Constant(holds);
    }
    if (target != null && value != null) {
      temporaries.put(target, Optional.of(value));
    }
  }

  private static @Nullable Boolean compare(
      Expr.Operator operator, @Nullable Object left, @Nullable Object right) {
    if (!(left instanceof Number one && right instanceof Number other)) {
      boolean isEquality = operator == Expr.Operator.EQUAL || operator == Expr.Operator.NOT_EQUAL;
      boolean isOfOneKind = (left instanceof Character) == (right instanceof Character);
      return (isEquality && isOfOneKind)
          ? Objects.equals(left, right) == (operator == Expr.Operator.EQUAL)
          : null;
    }
    int order = Double.compare(one.doubleValue(), other.doubleValue());
    return switch (operator) {
      case EQUAL -> order == 0;
      case NOT_EQUAL -> order != 0;
      case LESS -> order < 0;
      case LESS_OR_EQUAL -> order <= 0;
      case GREATER -> order > 0;
      case GREATER_OR_EQUAL -> order >= 0;
      default -> null;
    };
  }

  /** Whether the frame was surely given the result, a closure or a new object in the variable. */
  private boolean isObject(Variable variable) {
    return frame.body().parameters().contains(variable)
        && values.scope().definitions(frame.body()).isEffectivelyFinal(variable)
        && values.of(new Expr.Local(variable), frame).stream()
            .allMatch(
                origin ->
                    origin instanceof Value.Result
                        || origin instanceof Value.Lambda
                        || origin instanceof Value.Made);
  }

  private Value.@Nullable Constant constantOf(Variable variable) {
    if (Bodies.isTemporary(variable) || Bodies.isThis(variable)) {
      return temporaries.getOrDefault(variable, Optional.empty()).orElse(null);
    }
    return values.scope().definitions(frame.body()).isEffectivelyFinal(variable)
        ? values.constant(new Expr.Local(variable), frame)
        : null;
  }
}
