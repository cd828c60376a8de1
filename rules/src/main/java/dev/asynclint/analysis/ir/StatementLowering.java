package dev.asynclint.analysis.ir;

import dev.asynclint.model.Body;
import dev.asynclint.model.CannotAnalyse;
import dev.asynclint.model.Expr;
import dev.asynclint.model.Names;
import dev.asynclint.model.Node;
import dev.asynclint.model.Stmt;
import dev.asynclint.model.Variable;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lowers the statements of one body. A {@code finally} is written again on each way out. */
final class StatementLowering {
  private static final int MAX_NESTED_FINALIZERS = 8;

  /** A statement that jumps lead out of, and how many finalizers stand around it. */
  private record Target(Block exit, Block nextRound, int finalizers) {}

  private record Finalizer(Stmt code, Block.Surroundings around) {}

  private final Emitter code = new Emitter();
  private final Bodies bodies;
  private final ExpressionLowering expressions;
  private final Map<Stmt.Label, Target> targets = new HashMap<>();
  private List<Finalizer> finalizers = List.of();
  private @Nullable Stmt last;
  private int finalizerDepth;
  private int returns;

  StatementLowering(Bodies bodies) {
    this.bodies = bodies;
    this.expressions = new ExpressionLowering(code, bodies, this::lower);
  }

  List<Block> lower(Body body) {
    List<Stmt> statements = body.block().statements();
    last = statements.isEmpty() ? null : statements.get(statements.size() - 1);
    lower(body.block());
    return code.blocks();
  }

  private void lower(Stmt statement) {
    if (statement instanceof Stmt.Block block) {
      block.statements().forEach(this::lower);
    } else if (statement instanceof Stmt.Evaluate step) {
      code.discard(expressions.value(step.expression()));
    } else if (statement instanceof Stmt.Synchronized guarded) {
      var unused = expressions.value(guarded.lock());
      lower(guarded.body());
    } else if (statement instanceof Stmt.Try attempt) {
      attempt(attempt);
    } else if (statement instanceof Stmt.Return exit) {
      leave(exit);
    } else if (statement instanceof Stmt.Throw thrown) {
      code.end(new Terminator.Throw(expressions.value(thrown.exception()), thrown));
    } else if (statement instanceof Stmt.Jump jump) {
      Target target = targets.get(jump.target());
      if (target != null) {
        after(
            target.finalizers(),
            new Terminator.Goto(jump.continues() ? target.nextRound() : target.exit()));
      }
    } else {
      choice(statement);
    }
  }

  private void choice(Stmt statement) {
    Block.Surroundings around = code.surroundings();
    int returnsBefore = returns;
    Block after = new Block();
    code.setConditional(true);
    if (statement instanceof Stmt.If branch) {
      branch(branch, after);
    } else if (statement instanceof Stmt.Switch cases) {
      cases(cases, after);
    } else if (statement instanceof Stmt.Loop loop) {
      loop(loop, after);
    } else if (statement instanceof Stmt.ForEach loop) {
      forEach(loop, after);
    } else if (statement instanceof Stmt.Labelled labelled) {
      targets.put(labelled.label(), new Target(after, after, finalizers.size()));
      lower(labelled.body());
    }
    code.surround(around);
    code.setConditional(around.isConditional() || returns > returnsBefore);
    code.goOnIn(after);
  }

  private void branch(Stmt.If branch, Block after) {
    Block otherwise = new Block();
    expressions.test(branch.condition(), new Block(), otherwise, null);
    mark(branch, null, true, List.of(branch.otherwise()));
    lower(branch.then());
    code.end(new Terminator.Goto(after), otherwise);
    mark(branch, null, false, List.of(branch.then()));
    lower(branch.otherwise());
  }

  private void cases(Stmt.Switch choice, Block after) {
    targets.put(choice.label(), new Target(after, after, finalizers.size()));
    Variable selector = expressions.value(choice.selector());
    List<Variable> used = objectsIn(choice.cases().stream().map(Stmt.Case::body).toList());
    List<Block> bodiesOfCases = choice.cases().stream().map(unused -> new Block()).toList();
    Terminator otherwise = new Terminator.Goto(after);
    Stmt.Case rest = null;
    for (int i = 0; i < bodiesOfCases.size(); i++) {
      Stmt.Case option = choice.cases().get(i);
      if (option.takesTheRest()) {
        rest = option;
        otherwise = new Terminator.Goto(bodiesOfCases.get(i));
        continue;
      }
      for (Expr constant :
          option.constants().isEmpty() ? List.of(Expr.unknown()) : option.constants()) {
        Variable label = expressions.value(constant);
        Variable matches =
            option.constants().isEmpty()
                ? label
                : code.compute(Expr.Operator.EQUAL, List.of(selector, label));
        Block taken = new Block();
        Block next = new Block();
        code.end(new Terminator.Branch(matches, taken, next, null), taken);
        code.emit(new Instruction.Choice(choice, option, true, used));
        code.end(new Terminator.Goto(bodiesOfCases.get(i)), next);
      }
    }
    code.emit(new Instruction.Choice(choice, rest, false, used));
    code.end(otherwise);
    for (int i = 0; i < bodiesOfCases.size(); i++) {
      code.goOnIn(bodiesOfCases.get(i));
      lower(choice.cases().get(i).body());
    }
  }

  private void loop(Stmt.Loop loop, Block after) {
    Block nextRound = new Block();
    Block exit = new Block();
    targets.put(loop.label(), new Target(after, nextRound, finalizers.size()));
    Block head = enter(stepsIn(loop));
    if (loop.testsFirst()) {
      expressions.test(loop.condition(), new Block(), exit, exit);
    }
    lower(loop.body());
    code.goOnIn(nextRound);
    lower(loop.update());
    if (!loop.testsFirst()) {
      expressions.test(loop.condition(), new Block(), exit, exit);
    }
    code.end(new Terminator.Goto(head), exit);
    mark(loop, null, false, List.of(loop.body()));
  }

  private void forEach(Stmt.ForEach loop, Block after) {
    Variable elements = Emitter.temporary();
    code.emit(new Instruction.Copy(elements, expressions.value(loop.elements())));
    Variable size = code.compute(Expr.Operator.LENGTH, List.of(elements));
    Variable index = code.constant(0);
    Block body = new Block();
    Block nextRound = new Block();
    Block exit = new Block();
    targets.put(loop.label(), new Target(after, nextRound, finalizers.size()));
    Block head = enter(Map.of(index, true));
    code.end(
        new Terminator.Branch(
            code.compute(Expr.Operator.LESS, List.of(index, size)), body, exit, exit),
        body);
    code.emit(
        new Instruction.Copy(
            loop.element(), code.compute(Expr.Operator.INDEX, List.of(elements, index))));
    lower(loop.body());
    code.goOnIn(nextRound);
    code.emit(
        new Instruction.Copy(
            index, code.compute(Expr.Operator.PLUS, List.of(index, code.constant(1)))));
    code.end(new Terminator.Goto(head), exit);
    mark(loop, null, false, List.of(loop.body()));
  }

  private Block enter(Map<Variable, Boolean> steps) {
    Block head = new Block();
    Block.Surroundings around = code.surroundings();
    code.surround(
        new Block.Surroundings(
            plus(around.loops(), List.of(new Block.Loop(head, steps))), around.handlers(), true));
    code.goOnIn(head);
    return head;
  }

  private static Map<Variable, Boolean> stepsIn(Stmt.Loop loop) {
    Map<Variable, Boolean> steps = new LinkedHashMap<>();
    for (Node node : loop.descendants()) {
      if (node instanceof Expr.Assign assign && assign.target() instanceof Expr.Local local) {
        Expr.Operator operator =
            assign.combines() == null && assign.value() instanceof Expr.Operation sum
                ? sum.operator()
                : assign.combines();
        if (operator != null && operator.isArithmetic()) {
          steps.put(
              local.variable(), operator == Expr.Operator.PLUS || operator == Expr.Operator.TIMES);
        }
      }
    }
    return steps;
  }

  private void attempt(Stmt.Try attempt) {
    Block.Surroundings around = code.surroundings();
    List<Finalizer> outer = finalizers;
    int returnsBefore = returns;
    boolean hasFinalizer = !attempt.finalizer().equals(Stmt.Block.EMPTY);
    Block.Handler cleanUp = new Block.Handler(null, Emitter.temporary(), new Block());
    List<Block.Handler> beyond =
        plus(hasFinalizer ? List.of(cleanUp) : List.of(), around.handlers());
    List<Block.Handler> catches =
        attempt.catches().stream()
            .map(each -> new Block.Handler(each, each.exception(), new Block()))
            .toList();
    Block done = new Block();
    if (hasFinalizer) {
      finalizers = plus(outer, List.of(new Finalizer(attempt.finalizer(), around)));
    }
    code.surround(
        new Block.Surroundings(around.loops(), plus(catches, beyond), around.isConditional()));
    code.goOnIn(new Block());
    lower(attempt.body());
    for (Block.Handler handler : catches) {
      code.surround(new Block.Surroundings(around.loops(), beyond, true));
      code.end(new Terminator.Goto(done), handler.block());
      lower(Objects.requireNonNull(handler.clause()).body());
    }
    finalizers = outer;
    code.surround(around);
    if (hasFinalizer) {
      code.end(new Terminator.Goto(done), cleanUp.block());
      runFinalizer(attempt.finalizer(), around);
      code.end(new Terminator.Throw(cleanUp.exception(), null));
    }
    code.goOnIn(done);
    if (hasFinalizer) {
      runFinalizer(attempt.finalizer(), around);
    }
    code.surround(around);
    code.setConditional(around.isConditional() || returns > returnsBefore);
    code.goOnIn(new Block());
  }

  private void leave(Stmt.Return exit) {
    returns++;
    Variable value = exit.value() == null ? null : Emitter.temporary();
    if (exit.value() != null && value != null) {
      code.emit(new Instruction.Copy(value, expressions.value(exit.value())));
    }
    after(0, new Terminator.Return(value, exit.equals(last) ? null : exit));
  }

  /** Runs the finalizers from the innermost, until so many are left, and then ends the block. */
  private void after(int remaining, Terminator terminator) {
    Block.Surroundings around = code.surroundings();
    List<Finalizer> all = finalizers;
    for (int i = all.size() - 1; i >= remaining; i--) {
      finalizers = all.subList(0, i);
      Block.Surroundings outside = all.get(i).around();
      runFinalizer(
          all.get(i).code(),
          new Block.Surroundings(around.loops(), outside.handlers(), outside.isConditional()));
    }
    finalizers = all;
    code.surround(around);
    code.end(terminator);
  }

  private void runFinalizer(Stmt finalizer, Block.Surroundings around) {
    if (++finalizerDepth > MAX_NESTED_FINALIZERS) {
      throw new CannotAnalyse(
          "its finally blocks are nested more than " + MAX_NESTED_FINALIZERS + " deep");
    }
    code.surround(
        new Block.Surroundings(around.loops(), around.handlers(), around.isConditional()));
    code.goOnIn(new Block());
    lower(finalizer);
    finalizerDepth--;
  }

  private void mark(
      Stmt statement, Stmt.@Nullable Case taken, boolean holds, List<Stmt> otherWays) {
    code.emit(new Instruction.Choice(statement, taken, holds, objectsIn(otherWays)));
  }

  /** A number or a string cannot hold the result, and need not be kept alive for a mark. */
  private List<Variable> objectsIn(List<Stmt> statements) {
    return bodies.usedIn(statements).stream()
        .filter(variable -> !Names.isPlainValue(variable.type()))
        .toList();
  }

  private static <T> List<T> plus(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
