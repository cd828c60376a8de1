package dev.asynclint.analysis.exec;

import dev.asynclint.analysis.confidence.Assumption;
import dev.asynclint.analysis.confidence.Guesses;
import dev.asynclint.analysis.ir.Block;
import dev.asynclint.analysis.ir.Instruction;
import dev.asynclint.analysis.symbolic.Heap;
import dev.asynclint.analysis.symbolic.Term;
import dev.asynclint.analysis.value.Frame;
import dev.asynclint.model.Method;
import dev.asynclint.model.Span;
import dev.asynclint.model.Stmt;
import dev.asynclint.model.Type;
import dev.asynclint.model.Variable;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Follows who still has to complete the result, and which choice is to blame if nobody does. */
final class Obligations {
  private static final int MAX_QUOTED = 60;

  private final Machine machine;

  Obligations(Machine machine) {
    this.machine = machine;
  }

  /** Whether the values lead to something that the code in sight has yet to complete. */
  boolean areHeldBy(Collection<Term> values, State state) {
    return reach(values, state, Promise::isOwed);
  }

  /** The same, or to the result in any state. */
  boolean areTracked(Collection<Term> values, State state) {
    return reach(values, state, promise -> promise.completer() == Promise.Completer.PROJECT);
  }

  private static boolean reach(Collection<Term> values, State state, Predicate<Promise> wanted) {
    if (state.promises.values().stream().noneMatch(wanted)) {
      return false;
    }
    return state.heap.reachableFrom(values).stream()
        .map(state.promises::get)
        .anyMatch(promise -> promise != null && wanted.test(promise));
  }

  /**
   * Code that is not followed gets the values, and may complete or chain to the futures among them.
   */
  void escape(Collection<Term> values, State state) {
    for (Term reached : state.heap.reachableFrom(values)) {
      Promise promise = state.promises.get(reached);
      if (promise != null && !promise.isEscaped()) {
        state.promises.put(reached, promise.escaped());
        if (promise.failure() != null && promise.completer() != Promise.Completer.UNSEEN) {
          giveUp(state);
        }
      }
    }
  }

  /** Whatever becomes of the result is not known any more. */
  void giveUp(State state) {
    state.isGivenUp = true;
    state.promises.computeIfPresent(
        machine.run.result, (unused, result) -> result.isDone() ? result : result.escaped());
  }

  void store(Term object, Object slot, Term value, State state) {
    if (!object.is(Term.Trait.ALLOCATED)) {
      escape(List.of(value), state);
      state.tell();
    }
    state.hasCounted |=
        (value.constant() instanceof Long
                || value.head() == Term.Operator.SUM
                || slot instanceof Heap.Index
                || slot instanceof Heap.Key)
            && object.is(Term.Trait.ALLOCATED)
            && state.heap.reachableFrom(machine.run.pinned).contains(object);
    state.heap.write(object, slot, value);
  }

  void choose(Instruction.Choice choice, State state, Activation activation) {
    Stmt statement = choice.statement();
    Span span =
        choice.taken() != null ? choice.taken().span() : Objects.requireNonNull(statement.span());
    if (!activation.frame().isSource()) {
      return;
    }
    if (!isOpen(state)) {
      machine.run.observed.serveAnswered(span);
    }
    if (!holds(activation, state)) {
      return;
    }
    // A test of a flag rests on the choice that has set it.
    state.lastDoubts = state.hasForked ? state.doubts : state.lastDoubts;
    state.hasForked = false;
    state.doubts = Guesses.NONE;
    if (areHeldBy(
        choice.operands().stream().map(state.locals::get).filter(Objects::nonNull).toList(),
        state)) {
      String fact =
          statement instanceof Stmt.If branch
              ? quote(branch.conditionSpan()) + " is " + choice.holds()
              : statement instanceof Stmt.Switch
                  ? (choice.taken() == null
                      ? "no case of the switch matches"
                      : "this case of the switch is taken")
                  : state.guesses.restOn(guess -> guess.assumption() == Assumption.NO_ROUND)
                      ? "the loop does not run"
                      : "the loop comes to its end";
      blame(span, fact, state, activation, state.lastDoubts);
    }
  }

  void enterCatch(Stmt.Catch clause, State state, Activation activation) {
    if (activation.frame().isSource() && holds(activation, state)) {
      blame(
          clause.span(),
          clause.types().stream().map(Type::simpleName).collect(Collectors.joining(" or "))
              + " is caught",
          state,
          activation,
          Guesses.NONE);
      state.lastDoubts = Guesses.NONE;
    }
  }

  /** An early return is to blame, unless the catch clause that it ends already is. */
  void returnEarly(Stmt.Return exit, State state, Activation activation) {
    if (!isOpen(state)) {
      machine.run.observed.serveAnswered(exit.span());
    }
    boolean endsBlamedCatch =
        state.gap != null
            && state.clause != null
            && state.clause.span().equals(state.gap.statement())
            && state.clause.span().contains(exit.span());
    if (activation.frame().isSource() && !endsBlamedCatch && activation.holds()) {
      blame(
          exit.span(),
          (activation.frame().code() instanceof Method method ? method.name() : "the lambda")
              + " returns early",
          state,
          activation,
          state.lastDoubts);
    }
  }

  /**
   * An abstract method is given the result, and the code that implements it makes no use of that.
   */
  void leaveHook(Invocation call, Frame hook, State state) {
    Span span = hook.code().span();
    List<Variable> parameters = hook.body().parameters();
    Block entry = machine.scope.bodies().entryOf(hook.body());
    for (int i = 0;
        span != null
            && call.call().method().is(Method.Trait.ABSTRACT)
            && i < Math.min(parameters.size(), call.arguments().size());
        i++) {
      Promise given = state.promises.get(call.arguments().get(i));
      boolean isIgnored = given != null && given.isOwed() && !entry.needs(parameters.get(i));
      if (isIgnored && span.file().isTest()) {
        // A test's fake says nothing about the job.
        giveUp(state);
      } else if (isIgnored && isOpen(state) && !state.isGapSettled) {
        state.gap =
            new Gap(
                Defect.Kind.LEFT_OPEN,
                hook.code() + " ends",
                CallingContext.of(call.place(), hook).traceTo(span, "ends with the result open"),
                state.failure != null,
                null,
                call.caller().handling() != null);
        state.gapDoubts = Guesses.NONE;
      }
    }
  }

  /** A library call has not run a function that holds the result. */
  void skip(Invocation call, String fact, State state) {
    if (areHeldBy(call.arguments(), state)) {
      blame(call.call().span(), call.place().name() + fact, state, call.caller(), state.doubts);
      state.doubts = Guesses.NONE;
    }
  }

  boolean isOpen(State state) {
    Promise result = state.promises.get(machine.run.result);
    return result != null && !result.isDone() && !result.isEscaped();
  }

  private boolean holds(Activation activation, State state) {
    return activation.holds() || areHeldBy(state.locals.values(), state);
  }

  private void blame(Span span, String fact, State state, Activation activation, Guesses doubts) {
    if (isOpen(state) && !state.isGapSettled) {
      state.gap =
          new Gap(
              Defect.Kind.LEFT_OPEN,
              fact,
              activation.context().traceTo(span, "leaves the result open"),
              state.failure != null,
              span,
              activation.handling() != null);
      state.gapDoubts = doubts;
    }
  }

  private static String quote(Span condition) {
    String text = condition.text().replaceAll("[\\s\\p{Cntrl}]+", " ");
    return text.isEmpty() || text.length() > MAX_QUOTED ? "this condition" : "`" + text + "`";
  }
}
