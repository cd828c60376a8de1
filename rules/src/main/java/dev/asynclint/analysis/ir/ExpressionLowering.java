package dev.asynclint.analysis.ir;

import dev.asynclint.model.Call;
import dev.asynclint.model.Closure;
import dev.asynclint.model.Expr;
import dev.asynclint.model.Node;
import dev.asynclint.model.Stmt;
import dev.asynclint.model.Type;
import dev.asynclint.model.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lowers expressions. Every condition becomes branches on simple tests, however it is spelled. */
record ExpressionLowering(Emitter code, Bodies bodies, Consumer<Stmt> statements) {
  /** The variable that then holds the value. */
  Variable value(Expr expr) {
    if (expr instanceof Expr.Literal literal) {
      return code.constant(literal.value());
    } else if (expr instanceof Expr.Local local) {
      return local.variable();
    } else if (expr instanceof Expr.This self) {
      return bodies.thisOf(self.type());
    } else if (expr instanceof Expr.FieldRead read) {
      return load(read, values(read.children()));
    } else if (expr instanceof Expr.Assign assign) {
      return assign(assign);
    } else if (expr instanceof Expr.Conditional choice) {
      return choose(choice.condition(), choice.whenTrue(), choice.whenFalse());
    } else if (expr instanceof Expr.SwitchValue choice) {
      statements.accept(choice.cases());
      return choice.value();
    } else if (expr instanceof Expr.Operation operation) {
      return operation.operator() == Expr.Operator.AND || operation.operator() == Expr.Operator.OR
          ? choose(operation, new Expr.Literal(true), new Expr.Literal(false))
          : code.compute(operation.operator(), values(operation.operands()));
    }
    Variable target = Emitter.temporary();
    if (expr instanceof Expr.InstanceOf test) {
      Variable tested = value(test.value());
      code.emit(
          new Instruction.TypeTest(
              target, test.type(), declaredTypeOf(test.value()), List.of(tested)));
      Stream.ofNullable(test.binding())
          .forEach(bound -> code.emit(new Instruction.Copy(bound, tested)));
    } else if (expr instanceof Closure closure) {
      code.emit(new Instruction.MakeClosure(target, closure, bodies.usedIn(List.of(closure))));
    } else if (expr instanceof Call call) {
      Variable receiver = call.receiver() == null ? null : value(call.receiver());
      List<Variable> captures =
          call.dispatch() == Call.Dispatch.NEW
              ? bodies.capturedBy(call.method().owner())
              : List.of();
      code.emit(new Instruction.Invoke(target, call, receiver, values(call.arguments()), captures));
    }
    return target;
  }

  /** Goes on in the block for true. */
  void test(Expr condition, Block whenTrue, Block whenFalse, @Nullable Block loopExit) {
    branch(condition, whenTrue, whenFalse, loopExit, whenTrue);
  }

  private void branch(
      Expr condition, Block whenTrue, Block whenFalse, @Nullable Block loopExit, Block next) {
    Expr.Operator operator = condition instanceof Expr.Operation logic ? logic.operator() : null;
    List<? extends Node> parts = condition.children();
    if (operator == Expr.Operator.NOT) {
      branch((Expr) parts.get(0), whenFalse, whenTrue, loopExit, next);
    } else if (operator == Expr.Operator.AND || operator == Expr.Operator.OR) {
      Block second = new Block();
      boolean both = operator == Expr.Operator.AND;
      branch(
          (Expr) parts.get(0),
          both ? second : whenTrue,
          both ? whenFalse : second,
          loopExit,
          second);
      branch((Expr) parts.get(1), whenTrue, whenFalse, loopExit, next);
    } else {
      code.end(new Terminator.Branch(value(condition), whenTrue, whenFalse, loopExit), next);
    }
  }

  private Variable choose(Expr condition, Expr whenTrue, Expr whenFalse) {
    Variable target = Emitter.temporary();
    Block first = new Block();
    Block second = new Block();
    Block after = new Block();
    boolean wasConditional = code.surroundings().isConditional();
    code.setConditional(true);
    test(condition, first, second, null);
    code.emit(new Instruction.Copy(target, value(whenTrue)));
    code.end(new Terminator.Goto(after), second);
    code.emit(new Instruction.Copy(target, value(whenFalse)));
    code.setConditional(wasConditional);
    code.goOnIn(after);
    return target;
  }

  private Variable assign(Expr.Assign assign) {
    Expr place = assign.target();
    List<Variable> operands = new ArrayList<>();
    place.children().forEach(part -> operands.add(value((Expr) part)));
    Variable old = Emitter.temporary();
    Variable value;
    if (assign.combines() == null) {
      value = value(assign.value());
    } else {
      code.emit(new Instruction.Copy(old, read(place, List.copyOf(operands))));
      List<? extends Node> right = assign.value().children();
      value =
          code.compute(
              assign.combines(),
              List.of(old, right.isEmpty() ? code.constant(1) : value((Expr) right.get(0))));
    }
    operands.add(value);
    if (place instanceof Expr.Local local) {
      code.emit(new Instruction.Copy(local.variable(), value));
    } else if (place instanceof Expr.FieldRead field) {
      code.emit(new Instruction.Store(field.field(), operands));
    } else if (operands.size() == 3) {
      code.emit(new Instruction.StoreElement(operands));
    }
    return assign.givesTheOldValue() ? old : value;
  }

  private Variable read(Expr place, List<Variable> operands) {
    return place instanceof Expr.Local local
        ? local.variable()
        : place instanceof Expr.FieldRead field
            ? load(field, operands)
            : code.compute(
                operands.size() == 2 ? Expr.Operator.INDEX : Expr.Operator.OTHER, operands);
  }

  private Variable load(Expr.FieldRead read, List<Variable> object) {
    Variable target = Emitter.temporary();
    code.emit(new Instruction.Load(target, read, object));
    return target;
  }

  private List<Variable> values(List<Expr> all) {
    List<Variable> values = new ArrayList<>();
    all.forEach(each -> values.add(value(each)));
    return values;
  }

  private static @Nullable Type declaredTypeOf(Expr value) {
    return value instanceof Expr.Local local
        ? local.variable().type()
        : value instanceof Expr.FieldRead read
            ? read.field().type()
            : value instanceof Call call ? call.method().returnType() : null;
  }
}
