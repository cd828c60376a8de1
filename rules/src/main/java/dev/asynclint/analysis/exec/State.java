package dev.asynclint.analysis.exec;

import dev.asynclint.analysis.confidence.Assumption;
import dev.asynclint.analysis.confidence.Guesses;
import dev.asynclint.analysis.symbolic.Facts;
import dev.asynclint.analysis.symbolic.Heap;
import dev.asynclint.analysis.symbolic.Term;
import dev.asynclint.model.Stmt;
import dev.asynclint.model.Variable;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All that one path knows. A method that is given a state may change it, so a fork copies it. */
final class State {
  Map<Variable, Term> locals = new HashMap<>();
  Heap heap;
  Facts facts;
  Map<Term, Promise> promises = new LinkedHashMap<>();
  List<Continuation> waiting = List.of();
  List<Task> tasks = List.of();
  History history = History.EMPTY;
  Guesses guesses = Guesses.NONE;

  /** Guesses of the condition under test, which count only if that choice is to blame. */
  Guesses doubts = Guesses.NONE;

  /** Those of the last choice. */
  Guesses lastDoubts = Guesses.NONE;

  @Nullable Gap gap;
  Guesses gapDoubts = Guesses.NONE;

  /** Whether a handler has ended with that gap, so that no choice of other code is to blame. */
  boolean isGapSettled;

  /** Whether the path has forked since the last choice. */
  boolean hasForked;

  /** The last thing that went wrong. */
  @Nullable Failure failure;

  /** The clause that has caught it, if one has. */
  Stmt.@Nullable Catch clause;

  /**
   * The null that a handler got for a failed request, until it asks whether there was a failure.
   */
  @Nullable Term unexamined;

  /** The stage that has turned the failure into a value. */
  @Nullable Place recovery;

  /** An empty answer to a failure or a timeout, of which nobody has been told yet. */
  @Nullable Drop drop;

  /** Whether the failure has been logged, counted or forwarded. */
  boolean hasTold;

  /** Whether something has failed, or a new task has begun, since the result was completed. */
  boolean hasFailedSince;

  boolean hasYieldedSince;

  /** Whether the thread may have waited for the handlers that it has registered. */
  boolean mayHaveWaited;

  /** Whether it has waited for a collection of futures that were not followed one by one. */
  boolean hasAwaitedAll;

  /**
   * Whether the running handler has added to a count or a collection that it shares with others.
   */
  boolean hasCounted;

  /** Whether the order of its tasks has been chosen, and whether that is the last one first. */
  boolean hasAnOrder;

  boolean isInReverse;

  /** Whether unseen code may pass a failure on to the result. */
  boolean isGivenUp;

  /** The last exception that a handler was given. */
  @Nullable Term handled;

  State(Heap heap, Facts facts) {
    this.heap = heap;
    this.facts = facts;
  }

  State copy() {
    State copy = new State(heap.copy(), facts);
    copy.locals = new HashMap<>(locals);
    copy.promises = new LinkedHashMap<>(promises);
    copy.waiting = waiting;
    copy.tasks = tasks;
    copy.history = history;
    copy.guesses = guesses;
    copy.doubts = doubts;
    copy.lastDoubts = lastDoubts;
    copy.gap = gap;
    copy.gapDoubts = gapDoubts;
    copy.failure = failure;
    copy.clause = clause;
    copy.unexamined = unexamined;
    copy.recovery = recovery;
    copy.drop = drop;
    copy.hasTold = hasTold;
    copy.isGivenUp = isGivenUp;
    copy.hasAnOrder = hasAnOrder;
    copy.isInReverse = isInReverse;
    copy.handled = handled;
    copy.isGapSettled = isGapSettled;
    copy.hasForked = hasForked;
    copy.hasFailedSince = hasFailedSince;
    copy.hasYieldedSince = hasYieldedSince;
    copy.mayHaveWaited = mayHaveWaited;
    copy.hasAwaitedAll = hasAwaitedAll;
    copy.hasCounted = hasCounted;
    return copy;
  }

  /** What two paths must agree on to go on as one. */
  List<Object> typestate() {
    return Arrays.asList(
        promises,
        waiting,
        tasks,
        gap,
        failure == null ? null : failure.isExpected(),
        clause,
        unexamined,
        recovery,
        drop,
        hasFailedSince,
        hasYieldedSince,
        hasAwaitedAll,
        isGivenUp,
        isInReverse && !tasks.isEmpty());
  }

  /** Takes in the rest of a path with the same typestate, apart from its values and facts. */
  void absorb(State other) {
    history = history.or(other.history);
    guesses = guesses.or(other.guesses);
    doubts = doubts.or(other.doubts);
    lastDoubts = lastDoubts.or(other.lastDoubts);
    gapDoubts = gapDoubts.or(other.gapDoubts);
    hasTold |= other.hasTold;
    hasCounted |= other.hasCounted;
    isGapSettled |= other.isGapSettled;
    hasForked |= other.hasForked;
    mayHaveWaited |= other.mayHaveWaited;
  }

  State guessing(Assumption assumption) {
    guesses = guesses.and(assumption);
    return this;
  }

  boolean isDone(Term future) {
    Promise promise = promises.get(future);
    return promise != null && promise.isDone();
  }

  void fail(Failure cause, Stmt.@Nullable Catch caughtBy) {
    if (failure == null) {
      hasTold = false;
    }
    failure = cause;
    clause = caughtBy;
    hasFailedSince = true;
    guessing(Assumption.FAILURE);
    if (!cause.isExpected()) {
      // What came before is judged by the path on which nothing so far-fetched happens.
      history = History.EMPTY;
    }
  }

  void tell() {
    hasTold = true;
    drop = null;
  }

  void schedule(Task task) {
    tasks = Stream.concat(tasks.stream(), Stream.of(task)).toList();
  }
}
