package dev.asynclint.errorprone.classfile;

import dev.asynclint.model.Body;
import dev.asynclint.model.Call;
import dev.asynclint.model.Closure;
import dev.asynclint.model.Expr;
import dev.asynclint.model.Field;
import dev.asynclint.model.Method;
import dev.asynclint.model.Names;
import dev.asynclint.model.SourceFile;
import dev.asynclint.model.Span;
import dev.asynclint.model.Stmt;
import dev.asynclint.model.Type;
import dev.asynclint.model.Variable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Translates each instruction that is no jump. */
final class Instructions {
  /** In the order of their opcodes, each of which comes in four types. */
  private static final List<Expr.Operator> ARITHMETIC =
      List.of(
          Expr.Operator.PLUS,
          Expr.Operator.MINUS,
          Expr.Operator.TIMES,
          Expr.Operator.DIVIDED,
          Expr.Operator.REMAINDER);

  /** Of an array whose elements are followed, as those of variable arguments are. */
  private static final int MAX_LISTED = 16;

  private final Method method;
  private final MethodNode code;
  private final Operands operands;
  private final SourceFile file;
  private final ClassPath classPath;
  private final int[] lines;

  Instructions(
      Method method, MethodNode code, Operands operands, SourceFile file, ClassPath classPath) {
    this.method = method;
    this.code = code;
    this.operands = operands;
    this.file = file;
    this.classPath = classPath;
    this.lines = new int[code.instructions.size()];
    int line = 0;
    for (AbstractInsnNode instruction : code.instructions) {
      line = instruction instanceof LineNumberNode number ? number.line : line;
      lines[code.instructions.indexOf(instruction)] = line;
    }
  }

  Span span(AbstractInsnNode instruction) {
    return Span.unwritten(file, lines[code.instructions.indexOf(instruction)]);
  }

  /**
   * A catch clause that gives the exception to its handler's code, to which the statement jumps.
   */
  Stmt.Catch clause(TryCatchBlockNode block, Stmt jump) {
    Type caught = classPath.internal(block.type);
    Variable exception = new Variable("an exception", caught);
    Stmt body = new Stmt.Block(List.of(keep(block.handler, new Expr.Local(exception)), jump));
    return new Stmt.Catch(List.of(caught), exception, body, span(block.handler));
  }

  @Nullable Stmt translate(AbstractInsnNode instruction) {
    int opcode = instruction.getOpcode();
    List<Expr> given = operands.of(instruction);
    if (instruction instanceof MethodInsnNode call) {
      return call(call, given);
    } else if (instruction instanceof IincInsnNode step) {
      Expr by =
          new Expr.Operation(Expr.Operator.UPDATE, List.of(new Expr.Literal(Math.abs(step.incr))));
      return new Stmt.Evaluate(
          new Expr.Assign(
              operands.slot(step.var),
              by,
              step.incr < 0 ? Expr.Operator.MINUS : Expr.Operator.PLUS,
              false));
    } else if (instruction instanceof VarInsnNode store && !given.isEmpty()) {
      return assign(operands.slot(store.var), given.get(0));
    } else if (instruction instanceof FieldInsnNode access
        && (opcode == Opcodes.PUTFIELD || opcode == Opcodes.PUTSTATIC)) {
      Field field = operands.field(access);
      return assign(
          new Expr.FieldRead(given.size() == 2 ? given.get(0) : null, field),
          Operands.as(field.type(), given.get(given.size() - 1)));
    } else if (opcode >= Opcodes.IASTORE && opcode <= Opcodes.SASTORE) {
      return assign(new Expr.Operation(Expr.Operator.INDEX, given.subList(0, 2)), given.get(2));
    } else if (opcode >= Opcodes.IRETURN && opcode <= Opcodes.RETURN) {
      return new Stmt.Return(
          given.isEmpty() ? null : Operands.as(method.returnType(), given.get(0)),
          span(instruction));
    } else if (opcode == Opcodes.ATHROW) {
      Type type =
          Objects.requireNonNullElse(given.get(0).declaredType(), classPath.named(Names.THROWABLE));
      return new Stmt.Throw(
          given.get(0),
          type.isA(Names.THROWABLE) ? type : classPath.named(Names.THROWABLE),
          span(instruction));
    }
    // A new object gets its value from its constructor.
    return (opcode == Opcodes.NEW || operands.temporary(instruction) == null)
        ? null
        : keep(instruction, valueOf(instruction, given));
  }

  private Expr valueOf(AbstractInsnNode instruction, List<Expr> given) {
    int opcode = instruction.getOpcode();
    if (instruction instanceof FieldInsnNode access) {
      return new Expr.FieldRead(given.isEmpty() ? null : given.get(0), operands.field(access));
    } else if (instruction instanceof InvokeDynamicInsnNode site
        && site.bsm.getOwner().equals("java/lang/invoke/LambdaMetafactory")) {
      return closure(site);
    } else if (instruction instanceof TypeInsnNode test && opcode == Opcodes.INSTANCEOF) {
      return new Expr.InstanceOf(given.get(0), classPath.internal(test.desc), null);
    } else if (opcode == Opcodes.ANEWARRAY
        && given.get(0) instanceof Expr.Literal size
        && size.value() instanceof Integer count
        && count >= 0
        && count <= MAX_LISTED) {
      return new Expr.Operation(Expr.Operator.ARRAY, Collections.nCopies(count, Expr.Literal.NULL));
    } else if (opcode >= Opcodes.IADD && opcode <= Opcodes.DREM) {
      return new Expr.Operation(ARITHMETIC.get((opcode - Opcodes.IADD) / 4), given);
    }
    Expr.Operator operator =
        opcode == Opcodes.ARRAYLENGTH
            ? Expr.Operator.LENGTH
            : (opcode >= Opcodes.IALOAD && opcode <= Opcodes.SALOAD)
                ? Expr.Operator.INDEX
                : Expr.Operator.OTHER;
    return Objects.requireNonNullElse(
        operands.plain(instruction), new Expr.Operation(operator, given));
  }

  private Stmt call(MethodInsnNode instruction, List<Expr> given) {
    Type owner = classPath.internal(instruction.owner);
    Method callee = classPath.method(owner, instruction.name, instruction.desc);
    List<Expr> arguments = arguments(instruction, callee.parameterTypes());
    boolean isStatic = instruction.getOpcode() == Opcodes.INVOKESTATIC;
    Span span = span(instruction);
    if (callee.isConstructor() && operands.producerOf(instruction, 0).getOpcode() == Opcodes.NEW) {
      return keep(
          operands.producerOf(instruction, 0),
          new Call(Call.Dispatch.NEW, null, owner, callee, arguments, span));
    }
    Call.Dispatch dispatch =
        (isStatic || instruction.getOpcode() == Opcodes.INVOKESPECIAL)
            ? Call.Dispatch.DIRECT
            : Call.Dispatch.VIRTUAL;
    return keep(
        instruction,
        new Call(dispatch, isStatic ? null : given.get(0), owner, callee, arguments, span));
  }

  /** A closure that passes what it captures, and its parameters, to the method with its code. */
  private Closure closure(InvokeDynamicInsnNode site) {
    Handle target = (Handle) site.bsmArgs[1];
    List<Expr> arguments = arguments(site, classPath.parameterTypes(site.desc));
    List<Variable> parameters = new ArrayList<>();
    for (Type type :
        classPath.parameterTypes(((org.objectweb.asm.Type) site.bsmArgs[2]).getDescriptor())) {
      Variable parameter = new Variable("argument " + (parameters.size() + 1), type);
      parameters.add(parameter);
      arguments.add(new Expr.Local(parameter));
    }
    Call.Dispatch dispatch =
        switch (target.getTag()) {
          case Opcodes.H_NEWINVOKESPECIAL -> Call.Dispatch.NEW;
          case Opcodes.H_INVOKESTATIC, Opcodes.H_INVOKESPECIAL -> Call.Dispatch.DIRECT;
          default -> Call.Dispatch.VIRTUAL;
        };
    boolean hasReceiver =
        dispatch != Call.Dispatch.NEW && target.getTag() != Opcodes.H_INVOKESTATIC;
    Expr receiver = hasReceiver ? arguments.remove(0) : null;
    Type owner = classPath.internal(target.getOwner());
    Span span = span(site);
    Call call =
        new Call(
            dispatch,
            receiver,
            owner,
            classPath.method(owner, target.getName(), target.getDesc()),
            arguments,
            span);
    Body body = new Body(parameters, new Stmt.Block(List.of(new Stmt.Return(call, span))));
    return new Closure(method, classPath.returnType(site.desc), body, span);
  }

  private List<Expr> arguments(AbstractInsnNode call, List<Type> types) {
    List<Expr> given = operands.of(call);
    List<Expr> arguments = new ArrayList<>();
    for (int i = 0; i < types.size(); i++) {
      arguments.add(Operands.as(types.get(i), given.get(given.size() - types.size() + i)));
    }
    return arguments;
  }

  private Stmt keep(AbstractInsnNode producer, Expr value) {
    Variable kept = operands.temporary(producer);
    return kept == null ? new Stmt.Evaluate(value) : assign(new Expr.Local(kept), value);
  }

  private static Stmt assign(Expr place, Expr value) {
    return new Stmt.Evaluate(new Expr.Assign(place, value));
  }
}
