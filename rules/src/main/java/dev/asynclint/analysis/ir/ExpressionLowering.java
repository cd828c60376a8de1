package dev.asynclint.analysis.ir;

import dev.asynclint.model.Call;
import dev.asynclint.model.Closure;
import dev.asynclint.model.Expr;
import dev.asynclint.model.Node;
import dev.asynclint.model.Stmt;
import dev.asynclint.model.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Lowers expressions. Every condition becomes branches on simple tests, however it is spelled. */
record ExpressionLowering(Emitter code, Bodies bodies, Consumer<Stmt> statements) {
  /** The variable that then holds the value. */
  Variable value(Expr expr) {
    if (expr instanceof Expr.Literal literal) {
      return code.constant(literal.value());
    } else if (expr instanceof Expr.Local local) {
      return code.use(local);
    } else if (expr instanceof Expr.This self) {
      return bodies.thisOf(self.type());
    } else if (expr instanceof Expr.Assign assign) {
      return assign(assign);
    } else if (expr instanceof Expr.Conditional choice) {
      return choose(choice.condition(), choice.whenTrue(), choice.whenFalse());
    } else if (expr instanceof Expr.SwitchValue choice) {
      statements.accept(choice.cases());
      return choice.value();
    } else if (is(expr, Expr.Operator.AND) || is(expr, Expr.Operator.OR)) {
      return choose(expr, new Expr.Literal(true), new Expr.Literal(false));
    } else if (expr instanceof Closure closure) {
      List<Variable> captured = bodies.usedIn(List.of(closure));
      return code.emit(target -> new Instruction.MakeClosure(target, closure, captured));
    }
    List<Variable> operands = partsOf(expr);
    if (expr instanceof Expr.InstanceOf test) {
      if (test.binding() != null) {
        Expr.Assign binds = new Expr.Assign(new Expr.Local(test.binding()), test.value());
        code.emit(new Instruction.Copy(test.binding(), operands, binds));
      }
      return code.emit(target -> new Instruction.TypeTest(target, test, operands));
    } else if (expr instanceof Call call) {
      operands.addAll(call.isNew() ? bodies.capturedBy(call.method().owner()) : List.of());
      return code.emit(target -> new Instruction.Invoke(target, call, operands));
    }
    return read(expr, operands);
  }

  /** Goes on in the last block, which is one of the first two. */
  void test(Expr condition, Block yes, Block no, @Nullable Block loopExit, Block next) {
    List<? extends Node> parts = condition.children();
    boolean both = is(condition, Expr.Operator.AND);
    if (is(condition, Expr.Operator.NOT)) {
      test((Expr) parts.get(0), /* yes= */ no, /* no= */ yes, loopExit, next);
    } else if (both || is(condition, Expr.Operator.OR)) {
      Block second = new Block();
      test((Expr) parts.get(0), both ? second : yes, both ? no : second, loopExit, second);
      test((Expr) parts.get(1), yes, no, loopExit, next);
    } else {
      code.end(new Terminator.Branch(value(condition), yes, no, loopExit), next);
    }
  }

  private Variable choose(Expr condition, Expr whenTrue, Expr whenFalse) {
    Block first = new Block();
    Block second = new Block();
    Block after = new Block();
    test(condition, first, second, null, first);
    Variable target = code.copy(Emitter.temporary(), value(whenTrue));
    code.jump(after, second);
    code.copy(target, value(whenFalse));
    code.goOnIn(after);
    return target;
  }

  private Variable assign(Expr.Assign assign) {
    Expr place = assign.target();
    List<Variable> operands = partsOf(place);
    Variable old = Emitter.temporary();
    Variable value;
    if (assign.combines() == null) {
      value = value(assign.value());
    } else {
      code.copy(old, read(place, List.copyOf(operands)));
      List<Variable> right = partsOf(assign.value());
      Variable by = right.isEmpty() ? code.constant(1) : right.get(0);
      Expr both =
          new Expr.Operation(assign.combines(), List.of(new Expr.Local(old), new Expr.Local(by)));
      value = value(both);
    }
    operands.add(value);
    if (place instanceof Expr.Local local) {
      code.emit(new Instruction.Copy(local.variable(), operands, assign));
    } else if (place instanceof Expr.FieldRead field) {
      code.emit(new Instruction.Store(field, assign.value(), operands));
    } else if (operands.size() == 3) {
      code.emit(new Instruction.StoreElement(operands));
    }
    return assign.givesTheOldValue() ? old : value;
  }

  private Variable read(Expr place, List<Variable> operands) {
    if (place instanceof Expr.FieldRead field) {
      return code.emit(target -> new Instruction.Load(target, field, operands));
    }
    Expr.Operator operator =
        place instanceof Expr.Operation of ? of.operator() : Expr.Operator.OTHER;
    return place instanceof Expr.Local local
        ? local.variable()
        : code.emit(target -> new Instruction.Compute(target, operator, operands));
  }

  private List<Variable> partsOf(Expr whole) {
    List<Variable> values = new ArrayList<>();
    whole.children().forEach(part -> values.add(value((Expr) part)));
    return values;
  }

  private static boolean is(Expr expr, Expr.Operator operator) {
    return expr instanceof Expr.Operation operation && operation.operator() == operator;
  }
}
