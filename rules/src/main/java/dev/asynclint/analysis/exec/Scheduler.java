package dev.asynclint.analysis.exec;

import dev.asynclint.analysis.confidence.Assumption;
import dev.asynclint.analysis.graph.Site;
import dev.asynclint.analysis.symbolic.Term;
import dev.asynclint.analysis.trace.Trace;
import dev.asynclint.analysis.value.Frame;
import dev.asynclint.analysis.value.Value;
import dev.asynclint.catalogue.Effect;
import dev.asynclint.catalogue.Meaning;
import dev.asynclint.model.Names;
import dev.asynclint.model.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Completes futures and runs what waits for them. Requests answer in the order in which they were
 * made or in the opposite one, after the entry point has returned, and timers come last.
 */
final class Scheduler {
  /** An unseen method that is named like {@code allOf} is taken to do the same. */
  private static final Pattern COMBINES = Pattern.compile("all.*|.*All.*|sequence.*");

  private final Machine machine;

  Scheduler(Machine machine) {
    this.machine = machine;
  }

  List<State> register(
      Invocation call,
      Continuation.Kind kind,
      List<Term> inputs,
      List<Continuation.Callback> callbacks,
      Term dependent,
      State state) {
    state.mayHaveWaited = false;
    return register(
        new Continuation(
            call.place(), kind, inputs, callbacks, dependent, state.isDone(machine.run.result)),
        call.pinning(List.of(dependent)),
        state);
  }

  /** The running call is the one that the thread is in; null between tasks. */
  List<State> register(Continuation continuation, @Nullable Invocation running, State state) {
    continuation.inputs().forEach(input -> expect(input, continuation.place(), state));
    state.waiting = Stream.concat(state.waiting.stream(), Stream.of(continuation)).toList();
    return runReady(running, state);
  }

  /** A deadline may come before the answer, or after it. */
  List<State> setDeadline(Invocation call, Term future, @Nullable Term value, State state) {
    expect(future, call.place(), state);
    Task deadline = new Task(Task.Kind.DEADLINE, future, call.place(), value);
    if (future.equals(machine.run.result)) {
      machine.obligations.giveUp(state);
    }
    state.schedule(deadline);
    return List.of(state);
  }

  /** Does nothing to a future that is done. */
  List<State> settle(Term future, Promise outcome, @Nullable Invocation running, State state) {
    Promise before = state.promises.getOrDefault(future, Promise.pending(Promise.Completer.UNSEEN));
    if (before.isDone()) {
      return List.of(state);
    }
    state.promises.put(
        future,
        new Promise(
            before.completer(),
            outcome.value(),
            outcome.failure(),
            before.isEscaped(),
            outcome.first()));
    state.tasks = state.tasks.stream().filter(task -> !task.future().equals(future)).toList();
    if (future.equals(machine.run.result)) {
      machine.checks.deliver(outcome, state);
    } else if (before.isEscaped()
        && outcome.failure() != null
        && (before.completer() != Promise.Completer.UNSEEN || !machine.obligations.isOpen(state))) {
      machine.obligations.giveUp(state);
    }
    return runReady(running, state);
  }

  /** Lets other threads work until the future is done, or nothing more can happen. */
  List<State> await(Term future, Invocation waiter, State state) {
    expect(future, waiter.place(), state);
    Task own =
        state.tasks.stream()
            .filter(task -> task.future().equals(future) && task.kind() == Task.Kind.ANSWER)
            .findFirst()
            .orElse(null);
    return own != null ? run(own, waiter, state) : runUntil(future, waiter, state);
  }

  /** Without a future, until nothing more can happen. */
  List<State> runUntil(@Nullable Term future, @Nullable Invocation waiter, State state) {
    List<State> ended = new ArrayList<>();
    List<State> going = List.of(state);
    for (int turn = 0; !going.isEmpty(); turn++) {
      List<State> next = new ArrayList<>();
      for (State each : going) {
        machine.budget.spend();
        Task task =
            future != null && each.isDone(future)
                ? null
                : nextTask(each, waiter != null && future == null);
        if (task == null) {
          ended.add(each);
        } else {
          if (!each.hasAnOrder
              && machine.budget.coversDetail()
              && each.tasks.stream().filter(other -> !other.isLate()).count() > 1) {
            each.hasAnOrder = true;
            State reversed = each.copy();
            reversed.isInReverse = true;
            next.add(reversed);
          }
          // A deadline on the same future may come first.
          for (Task deadline : each.tasks) {
            if (deadline.kind() == Task.Kind.DEADLINE
                && !task.isLate()
                && !each.isDone(deadline.future())) {
              next.addAll(run(deadline, waiter, each.copy()));
            }
          }
          next.addAll(run(task, waiter, each));
        }
      }
      next.forEach(machine.checks::afterTask);
      going =
          machine.merger.states(
              next, waiter, List.of(waiter == null ? machine.run.root : waiter.place(), turn));
    }
    return ended;
  }

  private static @Nullable Task nextTask(State state, boolean onlyPrompt) {
    // A callback that unseen code is given may well be a timer's, so known futures answer first.
    boolean hasKnownFuture =
        state.tasks.stream().anyMatch(task -> !task.isLate() && !task.isACallback());
    Optional<Task> prompt =
        state.tasks.stream()
            .filter(
                task ->
                    !task.isLate() && (state.isInReverse || !hasKnownFuture || !task.isACallback()))
            .reduce((first, later) -> state.isInReverse ? later : first);
    if (prompt.isPresent() || onlyPrompt) {
      return prompt.orElse(null);
    }
    return state.tasks.stream()
        .findFirst()
        .or(
            () ->
                state.waiting.stream()
                    .flatMap(
                        continuation ->
                            continuation.inputs().stream()
                                .filter(
                                    input ->
                                        state.promises.get(input) != null
                                            && state.promises.get(input).isEscaped()
                                            && !state.isDone(input)
                                            && state.promises.get(input).completer()
                                                == Promise.Completer.PROJECT)
                                .map(
                                    input ->
                                        new Task(
                                            Task.Kind.LATE_ANSWER,
                                            input,
                                            continuation.place(),
                                            null)))
                    .findFirst())
        .orElse(null);
  }

  private List<State> run(Task task, @Nullable Invocation waiter, State state) {
    state.tasks = state.tasks.stream().filter(other -> !other.equals(task)).toList();
    state.hasYieldedSince = state.isDone(machine.run.result);
    Term future = task.future();

    if (task.kind() == Task.Kind.START || task.kind() == Task.Kind.DELAY) {
      return settle(future, succeeded(machine.terms.nothing()), waiter, state);
    } else if (task.kind() == Task.Kind.DEADLINE) {
      return settle(
          future,
          task.value() != null
              ? succeeded(task.value())
              : failed(machine.unseen.failure(task.place(), null, Failure.Basis.REQUEST)),
          waiter,
          state);
    }
    State failing = state.copy();
    Term answer =
        machine.terms.symbol(List.of(future, Machine.Role.ANSWER), null, Term.Trait.OF_THE_RECORD);
    if (isCollection(future)
        || (task.place().site().effect() == Effect.AWAITS_ALL
            && !task.place().site().frame().isSource())) {
      state.hasAwaitedAll = true;
      failing.hasAwaitedAll = true;
    }
    // An answer to a new request puts an earlier failure behind.
    if (state.failure != null
        && state.promises.values().stream().noneMatch(promise -> promise.failure() != null)
        && state.drop == null) {
      state.failure = null;
      state.clause = null;
    }
    List<State> states = new ArrayList<>(settle(future, succeeded(answer), waiter, state));
    boolean isExpected = task.kind() == Task.Kind.ANSWER && isRequest(future);
    Trace cause =
        future.origin() instanceof Value.Returned made
            ? Trace.of(machine.sites.of(made).step())
            : Trace.EMPTY;
    Term exception =
        machine.terms.symbol(
            List.of(future, Machine.Role.EXCEPTION),
            null,
            Term.Trait.NEVER_NULL,
            Term.Trait.OF_THE_RECORD);
    states.addAll(
        settle(
            future,
            failed(
                new Failure(
                    exception,
                    null,
                    isExpected ? Failure.Basis.REQUEST : Failure.Basis.POSSIBLE,
                    cause)),
            waiter,
            isExpected ? failing : failing.guessing(Assumption.UNLIKELY_FAILURE)));
    return states;
  }

  /** What a list or a map holds, or a field, is not known to fail. */
  private boolean isRequest(Term future) {
    if (future.is(Term.Trait.BLURRED) || future.head() instanceof ValueCalls.Miss) {
      return false;
    } else if (future.origin() instanceof Value.Returned made) {
      Site site = machine.sites.of(made);
      return site.effect() != Effect.READY
          && site.targets().frames().stream().noneMatch(Frame::isSource)
          && !made.type().name().equals(Names.OBJECT);
    }
    return future.head() instanceof Continuation.Request;
  }

  /** Whether it is a collection of futures, or what unseen code has made of a collection. */
  private boolean isCollection(Term input) {
    Type type = machine.declaredTypes.get(input);
    if (input.origin() instanceof Value.OfCall made) {
      return isCollection(Objects.requireNonNull(made.type()))
          || (COMBINES.matcher(made.call().method().name()).matches()
              && made.call().method().parameterTypes().stream().anyMatch(Scheduler::isCollection));
    }
    return type == null ? input.is(Term.Trait.ALLOCATED) : isCollection(type);
  }

  private static boolean isCollection(Type type) {
    return type.name().endsWith("[]")
        || type.isA("java.lang.Iterable")
        || type.isA("java.util.stream.BaseStream");
  }

  /** A future that the path has not made is one that unseen code will complete. */
  private static void expect(Term future, Place place, State state) {
    if (state.promises.putIfAbsent(future, Promise.pending(Promise.Completer.UNSEEN)) == null) {
      state.schedule(new Task(Task.Kind.ANSWER, future, place, null));
    }
  }

  private List<State> runReady(@Nullable Invocation running, State state) {
    Continuation ready =
        state.waiting.stream()
            .filter(continuation -> isReady(continuation, state))
            .findFirst()
            .orElse(null);
    if (ready == null) {
      return List.of(state);
    }
    state.waiting = state.waiting.stream().filter(other -> !other.equals(ready)).toList();
    List<State> after = new ArrayList<>();
    machine
        .merger
        .states(machine.handlers.run(ready, running, state), running, ready.place())
        .forEach(each -> after.addAll(runReady(running, each)));
    return after;
  }

  private boolean isReady(Continuation continuation, State state) {
    boolean awaitsAny =
        continuation.kind() == Continuation.Kind.STAGE
            && machine.scope.meaning(continuation.place().call()) == Meaning.AWAITS_ANY;
    return awaitsAny
        ? continuation.inputs().stream().anyMatch(state::isDone)
        : continuation.inputs().stream().allMatch(state::isDone);
  }

  static Promise succeeded(Term value) {
    return new Promise(Promise.Completer.STAGE, value, null, false, null);
  }

  static Promise failed(Failure failure) {
    return new Promise(Promise.Completer.STAGE, null, failure, false, null);
  }
}
