package dev.asynclint.errorprone.classfile;

import dev.asynclint.model.Expr;
import dev.asynclint.model.Field;
import dev.asynclint.model.Method;
import dev.asynclint.model.Names;
import dev.asynclint.model.Type;
import dev.asynclint.model.Variable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.VarInsnNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.Frame;
import org.objectweb.asm.tree.analysis.SourceInterpreter;
import org.objectweb.asm.tree.analysis.SourceValue;

/** Turns the operand stack and the local slots into variables. */
final class Operands {
  private final Method method;
  private final InsnList all;
  private final ClassPath classPath;
  private final List<Variable> parameters = new ArrayList<>();
  private final Map<Integer, Variable> slots = new HashMap<>();
  private final Map<AbstractInsnNode, List<? extends SourceValue>> taken = new LinkedHashMap<>();
  private final Frame<SourceValue>[] frames;

  /** By the instruction that makes its value. Those that feed one operand share a variable. */
  private final Map<AbstractInsnNode, Variable> temporaries = new HashMap<>();

  Operands(Method method, MethodNode code, ClassPath classPath) throws AnalyzerException {
    this.method = method;
    this.all = code.instructions;
    this.classPath = classPath;
    this.frames =
        new Analyzer<>(new Producers()).analyze(method.owner().name().replace('.', '/'), code);
    taken.forEach((consumer, values) -> values.forEach(value -> keep(value.insns, consumer)));
  }

  ClassPath classPath() {
    return classPath;
  }

  List<Variable> parameters() {
    return parameters;
  }

  boolean isReachable(AbstractInsnNode instruction) {
    return frames[all.indexOf(instruction)] != null;
  }

  /** What the instruction takes from the stack, the deepest first. */
  List<Expr> of(AbstractInsnNode consumer) {
    List<Expr> operands = new ArrayList<>();
    for (int i = 0; i < taken.getOrDefault(consumer, List.of()).size(); i++) {
      AbstractInsnNode producer = producerOf(consumer, i);
      Variable kept = temporaries.get(producer);
      operands.add(
          kept != null
              ? new Expr.Local(kept)
              : Objects.requireNonNullElse(plain(producer), Expr.unknown()));
    }
    return operands;
  }

  /** The last of the instructions that can have made the operand. */
  AbstractInsnNode producerOf(AbstractInsnNode consumer, int operand) {
    return Collections.max(
        Objects.requireNonNull(taken.get(consumer)).get(operand).insns,
        Comparator.comparingInt(all::indexOf));
  }

  /** Null where nothing reads the instruction's value, or it stands where it is read. */
  @Nullable Variable temporary(AbstractInsnNode producer) {
    return temporaries.get(producer);
  }

  Expr slot(int index) {
    boolean isThis = index == 0 && !method.is(Method.Trait.STATIC);
    return isThis
        ? new Expr.This(method.owner())
        : new Expr.Local(
            slots.computeIfAbsent(
                index, unused -> new Variable("a variable", classPath.named(Names.OBJECT))));
  }

  Field field(FieldInsnNode access) {
    Type type = classPath.described(org.objectweb.asm.Type.getType(access.desc));
    return classPath.field(classPath.internal(access.owner), access.name, type);
  }

  /** A constant or a local variable; null for any other instruction. */
  @Nullable Expr plain(AbstractInsnNode producer) {
    int opcode = producer.getOpcode();
    if (producer instanceof VarInsnNode load && opcode <= Opcodes.ALOAD) {
      return slot(load.var);
    } else if (opcode == Opcodes.ACONST_NULL) {
      return Expr.Literal.NULL;
    } else if (opcode >= Opcodes.ICONST_M1 && opcode <= Opcodes.ICONST_5) {
      return new Expr.Literal(opcode - Opcodes.ICONST_0);
    } else if (opcode == Opcodes.LCONST_0 || opcode == Opcodes.LCONST_1) {
      return new Expr.Literal((long) (opcode - Opcodes.LCONST_0));
    } else if (producer instanceof LdcInsnNode constant
        && (constant.cst instanceof String || constant.cst instanceof Number)) {
      return new Expr.Literal(constant.cst);
    }
    return (producer instanceof IntInsnNode number && opcode != Opcodes.NEWARRAY)
        ? new Expr.Literal(number.operand)
        : null;
  }

  /** The JVM has no booleans: where one is expected, a number stands for it. */
  static Expr as(Type expected, Expr value) {
    if (!expected.name().equals("boolean") || isBoolean(value)) {
      return value;
    }
    return value instanceof Expr.Literal number
        ? new Expr.Literal(!Objects.equals(number.value(), 0))
        : new Expr.Operation(Expr.Operator.NOT_EQUAL, List.of(value, new Expr.Literal(0)));
  }

  static boolean isBoolean(Expr value) {
    Type type = value.declaredType();
    return type != null && type.name().equals("boolean");
  }

  private void keep(Set<AbstractInsnNode> producers, AbstractInsnNode consumer) {
    AbstractInsnNode first = Collections.min(producers, Comparator.comparingInt(all::indexOf));
    // A closure reads what it captures later, when the slot may hold something else.
    boolean isCaptured =
        consumer instanceof InvokeDynamicInsnNode && plain(first) instanceof Expr.Local;
    if (producers.size() == 1
        && plain(first) != null
        && !isCaptured
        && !isOverwritten(first, consumer)) {
      return;
    }
    Variable shared =
        temporaries.computeIfAbsent(first, unused -> new Variable("a value", typeOf(first)));
    for (AbstractInsnNode other : producers) {
      Variable own = temporaries.put(other, shared);
      if (own != null && own != shared) {
        temporaries.replaceAll((unused, each) -> each == own ? shared : each);
      }
    }
  }

  /** As in {@code next(i++)}. */
  private boolean isOverwritten(AbstractInsnNode producer, AbstractInsnNode consumer) {
    for (AbstractInsnNode at = producer;
        producer instanceof VarInsnNode load && at != null && at != consumer;
        at = at.getNext()) {
      if (at instanceof IincInsnNode step
          ? step.var == load.var
          : at instanceof VarInsnNode store
              && store.var == load.var
              && store.getOpcode() >= Opcodes.ISTORE) {
        return true;
      }
    }
    return false;
  }

  private Type typeOf(AbstractInsnNode producer) {
    if (producer instanceof TypeInsnNode named) {
      String name = classPath.internal(named.desc).name();
      return classPath.named(
          named.getOpcode() == Opcodes.NEW
              ? name
              : named.getOpcode() == Opcodes.INSTANCEOF ? "boolean" : name + "[]");
    } else if (producer instanceof FieldInsnNode access) {
      return field(access).type();
    } else if (producer instanceof InvokeDynamicInsnNode site) {
      return classPath.returnType(site.desc);
    }
    Expr plain = plain(producer);
    Type type =
        producer instanceof MethodInsnNode call
            ? classPath.returnType(call.desc)
            : plain == null ? null : plain.declaredType();
    return Objects.requireNonNullElse(type, classPath.named(Names.OBJECT));
  }

  /** Traces each operand to the instructions that make it, through copies and casts. */
  private final class Producers extends SourceInterpreter {
    Producers() {
      super(Opcodes.ASM9);
    }

    @Override
    public SourceValue newParameterValue(
        boolean isInstanceMethod, int local, org.objectweb.asm.Type type) {
      if (!isInstanceMethod || local > 0) {
        Variable parameter =
            new Variable("argument " + (parameters.size() + 1), classPath.described(type));
        parameters.add(parameter);
        slots.put(local, parameter);
      }
      return new SourceValue(type.getSize());
    }

    @Override
    public SourceValue newExceptionValue(
        TryCatchBlockNode block, Frame<SourceValue> frame, org.objectweb.asm.Type type) {
      return new SourceValue(1, block.handler);
    }

    @Override
    public SourceValue copyOperation(AbstractInsnNode instruction, SourceValue value) {
      if (!(instruction instanceof VarInsnNode)) {
        return value;
      } else if (instruction.getOpcode() <= Opcodes.ALOAD) {
        return new SourceValue(value.getSize(), instruction);
      }
      taken.put(instruction, List.of(value));
      return new SourceValue(value.getSize());
    }

    @Override
    public SourceValue unaryOperation(AbstractInsnNode instruction, SourceValue value) {
      int opcode = instruction.getOpcode();
      SourceValue made = super.unaryOperation(instruction, value);
      if (opcode == Opcodes.IINC) {
        return value;
      } else if (opcode == Opcodes.CHECKCAST || (opcode >= Opcodes.I2L && opcode <= Opcodes.I2S)) {
        return new SourceValue(made.getSize(), value.insns);
      }
      taken.put(instruction, List.of(value));
      return made;
    }

    @Override
    public SourceValue binaryOperation(
        AbstractInsnNode instruction, SourceValue left, SourceValue right) {
      taken.put(instruction, List.of(left, right));
      return super.binaryOperation(instruction, left, right);
    }

    @Override
    public SourceValue ternaryOperation(
        AbstractInsnNode instruction, SourceValue array, SourceValue index, SourceValue value) {
      taken.put(instruction, List.of(array, index, value));
      return super.ternaryOperation(instruction, array, index, value);
    }

    @Override
    public SourceValue naryOperation(
        AbstractInsnNode instruction, List<? extends SourceValue> values) {
      taken.put(instruction, values);
      return super.naryOperation(instruction, values);
    }
  }
}
