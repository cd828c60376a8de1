package dev.asynclint.analysis.exec;

import dev.asynclint.analysis.confidence.Confidence;
import dev.asynclint.analysis.confidence.Guesses;
import dev.asynclint.analysis.confidence.Harm;
import dev.asynclint.analysis.function.EntryPoint;
import dev.asynclint.analysis.graph.CallGraph;
import dev.asynclint.analysis.graph.Site;
import dev.asynclint.analysis.symbolic.Facts;
import dev.asynclint.analysis.symbolic.Heap;
import dev.asynclint.analysis.symbolic.Term;
import dev.asynclint.analysis.symbolic.Terms;
import dev.asynclint.analysis.value.Frame;
import dev.asynclint.model.Field;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs records through one entry point. */
public final class Execution {
  private final Machine machine;
  private final Run first;
  private final List<Ending> endings;

  /** The predicate tells the calls that may wait. */
  public Execution(EntryPoint entryPoint, CallGraph graph, Predicate<Site> waits) {
    this.machine = new Machine(entryPoint, graph, waits);
    this.first = machine.run;
    this.endings = run(new State(new Heap(machine.terms), new Facts(machine.terms)));
  }

  /** What the first record has shown, which may be any record. */
  public Observations observed() {
    return first.observed;
  }

  public List<Ending> endings() {
    return endings;
  }

  /** Whether the call lies in a body that was never entered for want of budget. */
  public boolean hasSkipped(Site site) {
    return first.observed.skipped.contains(site.frame().body())
        && !first.observed.entered.contains(site.frame().body());
  }

  /** Whether the call's body was run along all its paths, and none came to the call. */
  public boolean rulesOut(Site site) {
    return first.observed.isExhaustive
        && site.frame().isSource()
        && first.observed.entered.contains(site.frame().body())
        && !first.observed.reached.contains(site.call());
  }

  /** How surely a join waits for a future that is pending; null where no path has come to it. */
  public @Nullable Confidence pendency(Site join) {
    Guesses guesses =
        first.observed.pendingJoins.getOrDefault(
            join, first.observed.pendingJoins.get(join.call()));
    return guesses == null ? null : guesses.confidenceIn(Harm.WAIT);
  }

  /**
   * Runs the record that comes next; null where enough records have been run.
   *
   * @param earlier where it is given, each number that has moved since stands for all further on
   */
  public @Nullable List<Ending> after(Ending last, @Nullable Ending earlier) {
    if (!machine.budget.startRecord()) {
      return null;
    }
    State state = new State(last.state.heap.copy(), last.state.facts);
    Set<Term> inherited = new HashSet<>();
    last.legacy()
        .changes()
        .forEach(
            (object, slots) ->
                slots.forEach(
                    (slot, value) -> {
                      Term before =
                          earlier == null ? null : earlier.state.heap.written(object, slot);
                      Term left =
                          leftBehind(
                              value,
                              before == null || earlier == null
                                  ? null
                                  : earlier.state.facts.simplest(before),
                              slot,
                              List.of(last, object, slot),
                              state);
                      // Another entry may be asked for next, unless the key cannot change.
                      boolean mayMiss =
                          slot instanceof Heap.Key entry
                              && !entry.key().isConstant()
                              && !(entry.key().head() instanceof Field field && field.isFinal());
                      state.heap.write(
                          object,
                          slot,
                          mayMiss
                              ? machine.terms.symbol(
                                  List.of(last, object, slot),
                                  null,
                                  Term.Trait.SHARED,
                                  Term.Trait.VARYING)
                              : left);
                      if (!left.isConstant()) {
                        inherited.add(Terms.baseOf(left));
                      }
                    }));
    last.state.promises.forEach(
        (future, promise) -> {
          if (inherited.contains(future) && promise.isDone()) {
            state.promises.put(future, promise);
          }
        });
    machine.run = new Run(machine, inherited);

    return run(state);
  }

  /** A number becomes a symbol, so that a test can be seen to turn on it. */
  private Term leftBehind(
      Term written, @Nullable Term before, Object slot, Object identity, State state) {
    Term value = state.facts.simplest(written);
    long step =
        before == null
            ? 0
            : value.constant() instanceof Long now && before.constant() instanceof Long then
                ? now - then
                : Terms.baseOf(value).equals(Terms.baseOf(before))
                    ? Terms.offsetOf(value) - Terms.offsetOf(before)
                    : 0;
    // A count that is put back to zero is one that something raises.
    if (step != 0 || (slot != Heap.Slot.SIZE && Long.valueOf(0).equals(written.constant()))) {
      return machine.decisions.beyond(value, step >= 0, identity, state, Term.Trait.SHARED);
    } else if (!(value.constant() instanceof Long)) {
      return written;
    }
    Term number = machine.terms.symbol(identity, null, Term.Trait.SHARED, Term.Trait.NEVER_NULL);
    state.facts =
        Objects.requireNonNull(state.facts.assuming(machine.terms.equal(number, value), true));
    return number;
  }

  private List<Ending> run(State state) {
    Run run = machine.run;
    EntryPoint entryPoint = machine.entryPoint;
    Frame root = machine.graph.root();
    if (!root.isSource()) {
      run.observed.leaveOut();
    }
    state.promises.put(
        run.result,
        root.isSource() && !machine.budget.isShort()
            ? Promise.pending(Promise.Completer.PROJECT)
            : Promise.pending(Promise.Completer.UNSEEN).escaped());
    state.locals = machine.calls.bind(root, machine.function, List.of(), run.root, state);
    if (!entryPoint.returnsResult()) {
      state.locals.put(root.body().parameters().get(entryPoint.resultParameter()), run.result);
    }
    List<State> thrown = new ArrayList<>();
    List<State> ended = new ArrayList<>();
    for (Exit exit :
        machine.interpreter.run(
            new Activation(
                run.root,
                null,
                new Garbage.Roots(List.of(), null),
                !entryPoint.returnsResult() && !machine.budget.isShort(),
                false,
                false,
                null),
            state)) {
      exit.state().locals = new HashMap<>();
      if (exit.thrown() != null) {
        thrown.add(exit.state());
        continue;
      }
      for (State returned : entryPoint.returnsResult() ? relay(exit) : List.of(exit.state())) {
        ended.addAll(machine.scheduler.runUntil(null, null, returned));
      }
    }
    ended.forEach(machine.checks::end);
    return Ending.distinct(
        Stream.concat(
                ended.stream()
                    .map(
                        each ->
                            new Ending(
                                each,
                                Objects.requireNonNull(each.promises.get(run.result)).failure()
                                    != null,
                                machine.testedState,
                                run.observed)),
                thrown.stream()
                    .map(each -> new Ending(each, true, machine.testedState, run.observed)))
            .toList());
  }

  /** The future that the entry point returns gives the result its outcome. */
  private List<State> relay(Exit exit) {
    State state = exit.state();
    Place origin =
        exit.value().head() instanceof Place made && state.promises.containsKey(exit.value())
            ? made
            : null;
    if (origin == null) {
      machine.obligations.giveUp(state);
      return List.of(state);
    }
    return machine.scheduler.register(
        new Continuation(
            origin,
            Continuation.Kind.RELAY,
            List.of(exit.value()),
            List.of(),
            machine.run.result,
            false),
        null,
        state);
  }
}
