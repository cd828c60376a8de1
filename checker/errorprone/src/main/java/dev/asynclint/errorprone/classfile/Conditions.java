package dev.asynclint.errorprone.classfile;

import dev.asynclint.model.Expr;
import dev.asynclint.model.Field;
import dev.asynclint.model.Method;
import dev.asynclint.model.Node;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;

/** The conditions under which jumps are taken. */
record Conditions(Operands operands) {
  /** In the order in which each family of jump opcodes has them. */
  private static final List<Expr.Operator> COMPARISONS =
      List.of(
          Expr.Operator.EQUAL,
          Expr.Operator.NOT_EQUAL,
          Expr.Operator.LESS,
          Expr.Operator.GREATER_OR_EQUAL,
          Expr.Operator.GREATER,
          Expr.Operator.LESS_OR_EQUAL);

  /** None for a {@code goto}, nor for the default of a switch. */
  List<Expr> ofEachTarget(AbstractInsnNode choice) {
    if (choice instanceof TableSwitchInsnNode table) {
      return cases(table, IntStream.rangeClosed(table.min, table.max).boxed().toList());
    } else if (choice instanceof LookupSwitchInsnNode lookup) {
      return cases(lookup, lookup.keys);
    }
    return operands.of(choice).isEmpty() ? List.of() : List.of(of((JumpInsnNode) choice));
  }

  Expr of(JumpInsnNode jump) {
    int opcode = jump.getOpcode();
    List<Expr> sides = operands.of(jump);
    Expr first = sides.get(0);
    if (opcode == Opcodes.IFNULL || opcode == Opcodes.IFNONNULL) {
      return new Expr.Operation(
          COMPARISONS.get(opcode - Opcodes.IFNULL), List.of(first, Expr.Literal.NULL));
    } else if ((opcode == Opcodes.IFEQ || opcode == Opcodes.IFNE) && Operands.isBoolean(first)) {
      return opcode == Opcodes.IFNE ? first : new Expr.Operation(Expr.Operator.NOT, sides);
    } else if (sides.size() == 1) {
      AbstractInsnNode maker = operands.producerOf(jump, 0);
      boolean compares = maker.getOpcode() >= Opcodes.LCMP && maker.getOpcode() <= Opcodes.DCMPG;
      sides = compares ? operands.of(maker) : List.of(first, new Expr.Literal(0));
    }
    return new Expr.Operation(COMPARISONS.get((opcode - Opcodes.IFEQ) % COMPARISONS.size()), sides);
  }

  /** A switch on an enum is one on its ordinal, or on what a table of javac's makes of that. */
  private List<Expr> cases(AbstractInsnNode choice, List<Integer> keys) {
    AbstractInsnNode number = operands.producerOf(choice, 0);
    AbstractInsnNode table =
        number.getOpcode() == Opcodes.IALOAD ? operands.producerOf(number, 0) : null;
    AbstractInsnNode ordinal = table == null ? number : operands.producerOf(number, 1);
    Map<Integer, Field> constants = new HashMap<>();
    if (ordinal instanceof MethodInsnNode call
        && call.name.equals("ordinal")
        && call.desc.equals("()I")) {
      if (table instanceof FieldInsnNode map) {
        readTable(operands.field(map), constants);
      } else if (table == null) {
        operands
            .classPath()
            .internal(call.owner)
            .enumConstants()
            .forEach(each -> constants.put(constants.size(), each));
      }
    }
    Expr selector = operands.of(constants.isEmpty() ? choice : ordinal).get(0);
    List<Expr> tests = new ArrayList<>();
    for (int key : keys) {
      Field constant = constants.get(key);
      Expr label = constant == null ? new Expr.Literal(key) : new Expr.FieldRead(null, constant);
      boolean isUnused = constant == null && !constants.isEmpty();
      tests.add(
          isUnused
              ? new Expr.Literal(false)
              : new Expr.Operation(Expr.Operator.EQUAL, List.of(selector, label)));
    }
    return tests;
  }

  /** Its class fills it with statements such as {@code table[State.OPEN.ordinal()] = 1}. */
  private static void readTable(Field table, Map<Integer, Field> constants) {
    Field filled = null;
    Field constant = null;
    for (Method initializer : table.owner().methodsNamed(Method.STATIC_INITIALIZER)) {
      for (Node node : initializer.nodesAndClosures()) {
        if (node instanceof Expr.FieldRead read) {
          filled = read.field().type().isArray() ? read.field() : filled;
          constant = read.field().isEnumConstant() ? read.field() : null;
        } else if (node instanceof Expr.Assign store
            && store.value() instanceof Expr.Literal literal
            && literal.value() instanceof Integer key
            && filled == table
            && constant != null) {
          constants.put(key, constant);
        }
      }
    }
  }
}
