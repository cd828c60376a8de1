package dev.asynclint.errorprone.classfile;

import dev.asynclint.model.Expr;
import dev.asynclint.model.Span;
import dev.asynclint.model.Stmt;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;
import org.objectweb.asm.tree.TryCatchBlockNode;

/**
 * Gives a method's jumps as statements, with nothing lost. A forward jump leaves a labelled block
 * that ends at its target, and a backward one starts the next round of a loop.
 */
final class ControlFlow {
  private final MethodNode code;
  private final InsnList all;
  private final Instructions instructions;
  private final Conditions conditions;
  private final Operands operands;

  /** From the first instruction of each loop to the one after its last. */
  private final TreeMap<Integer, Integer> loopEnds = new TreeMap<>();

  private final Map<Integer, Stmt.Label> loops = new HashMap<>();
  private final Map<Integer, Stmt.Label> blocks = new HashMap<>();
  private final Map<TryCatchBlockNode, Stmt.Catch> catches = new HashMap<>();

  ControlFlow(MethodNode code, Instructions instructions, Operands operands) {
    this.code = code;
    this.all = code.instructions;
    this.instructions = instructions;
    this.operands = operands;
    this.conditions = new Conditions(operands);
    for (AbstractInsnNode jump : all) {
      for (LabelNode label : targetsOf(jump)) {
        if (all.indexOf(label) < all.indexOf(jump)) {
          loopEnds.merge(all.indexOf(label), all.indexOf(jump) + 1, Math::max);
        }
      }
    }
    // A loop that starts within another ends within it too.
    for (int head : loopEnds.descendingKeySet()) {
      loopEnds.put(head, Collections.max(loopEnds.subMap(head, endOf(head)).values()));
    }
  }

  Stmt.Block body() {
    return stretch(0, all.size(), -1);
  }

  private Stmt.Block stretch(int from, int to, int enteredLoop) {
    List<Stmt> out = new ArrayList<>();
    for (int at = from; at < to; ) {
      Stmt.Label label = at == enteredLoop ? null : blocks.get(at);
      if (label != null) {
        out = new ArrayList<>(List.of(new Stmt.Labelled(label, new Stmt.Block(out))));
      }
      if (at != enteredLoop && loopEnds.containsKey(at)) {
        addLoop(at, out);
        at = endOf(at);
      } else {
        add(all.get(at++), out);
      }
    }
    return new Stmt.Block(out);
  }

  /** Where a loop starts with its test, the code for that stands before it and after each round. */
  private void addLoop(int head, List<Stmt> out) {
    int end = endOf(head);
    Stmt.Label label = loops.computeIfAbsent(head, unused -> new Stmt.Label());
    int test = head + 1;
    while (test < end - 1 && targetsOf(all.get(test)).isEmpty() && !loopEnds.containsKey(test)) {
      test++;
    }
    Span span = instructions.span(all.get(head));
    Stmt leave = new Stmt.Jump(label, false);
    if (all.get(test) instanceof JumpInsnNode exit
        && exit.getOpcode() != Opcodes.GOTO
        && all.indexOf(exit.label) == end
        && operands.isReachable(exit)
        && code.tryCatchBlocks.stream()
            .noneMatch(
                each ->
                    all.indexOf(each.start) >= head
                        && all.indexOf(each.start) < all.indexOf(exit))) {
      Stmt prepare = stretch(head, test, head);
      Expr goesOn = new Expr.Operation(Expr.Operator.NOT, List.of(conditions.of(exit)));
      Stmt body = new Stmt.Block(List.of(stretch(test + 1, end, -1), leave));
      out.addAll(List.of(prepare, new Stmt.Loop(label, goesOn, true, body, prepare, span)));
    } else {
      Stmt body = new Stmt.Block(List.of(stretch(head, end, head), leave));
      out.add(new Stmt.Loop(label, new Expr.Literal(true), true, body, Stmt.Block.EMPTY, span));
    }
  }

  private void add(AbstractInsnNode instruction, List<Stmt> out) {
    if (instruction.getOpcode() < 0 || !operands.isReachable(instruction)) {
      return;
    }
    List<LabelNode> targets = targetsOf(instruction);
    if (targets.isEmpty()) {
      Stream.ofNullable(instructions.translate(instruction))
          .forEach(step -> out.add(guarded(instruction, step)));
      return;
    }
    Span span = instructions.span(instruction);
    List<Expr> tests = conditions.ofEachTarget(instruction);
    for (int i = 0; i < targets.size(); i++) {
      Stmt jump = jump(instruction, targets.get(i));
      out.add(
          i < tests.size() ? new Stmt.If(tests.get(i), jump, Stmt.Block.EMPTY, span, span) : jump);
    }
  }

  /** A jump into the middle of a loop, which javac never writes, goes to its start. */
  private Stmt jump(AbstractInsnNode from, LabelNode to) {
    int source = all.indexOf(from);
    int target = all.indexOf(to);
    if (target < source) {
      return new Stmt.Jump(loops.computeIfAbsent(target, unused -> new Stmt.Label()), true);
    }
    int entry =
        loopEnds.subMap(source, false, target, true).keySet().stream()
            .filter(head -> endOf(head) > target)
            .findFirst()
            .orElse(target);
    return new Stmt.Jump(blocks.computeIfAbsent(entry, unused -> new Stmt.Label()), false);
  }

  /**
   * The code of a {@code finally} also stands on each ordinary way out, so its handler is left out.
   */
  private Stmt guarded(AbstractInsnNode instruction, Stmt statement) {
    int at = all.indexOf(instruction);
    boolean mayThrow =
        instruction instanceof MethodInsnNode || instruction.getOpcode() == Opcodes.ATHROW;
    List<Stmt.Catch> around = new ArrayList<>();
    for (TryCatchBlockNode block : mayThrow ? code.tryCatchBlocks : List.<TryCatchBlockNode>of()) {
      if (block.type != null
          && all.indexOf(block.start) <= at
          && at < all.indexOf(block.end)
          && at < all.indexOf(block.handler)) {
        around.add(
            catches.computeIfAbsent(
                block, unused -> instructions.clause(block, jump(instruction, block.handler))));
      }
    }
    return around.isEmpty() ? statement : new Stmt.Try(statement, around, Stmt.Block.EMPTY);
  }

  private int endOf(int head) {
    return Objects.requireNonNull(loopEnds.get(head));
  }

  /** The default of a switch comes last. */
  private static List<LabelNode> targetsOf(AbstractInsnNode instruction) {
    if (instruction instanceof TableSwitchInsnNode table) {
      return Stream.concat(table.labels.stream(), Stream.of(table.dflt)).toList();
    } else if (instruction instanceof LookupSwitchInsnNode lookup) {
      return Stream.concat(lookup.labels.stream(), Stream.of(lookup.dflt)).toList();
    }
    return instruction instanceof JumpInsnNode jump ? List.of(jump.label) : List.of();
  }
}
