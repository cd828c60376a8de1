package dev.asynclint.analysis.exec;

import dev.asynclint.analysis.confidence.Assumption;
import dev.asynclint.analysis.graph.Lane;
import dev.asynclint.analysis.symbolic.Term;
import dev.asynclint.analysis.symbolic.Terms;
import dev.asynclint.catalogue.Effect;
import dev.asynclint.catalogue.Meaning;
import dev.asynclint.model.Call;
import dev.asynclint.model.Names;
import dev.asynclint.model.Type;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** The catalogued calls that make, chain, complete, test and wait for futures. */
final class FutureCalls {
  private final Machine machine;

  FutureCalls(Machine machine) {
    this.machine = machine;
  }

  /** Null for any other call. */
  @Nullable List<Exit> run(Invocation call, State state) {
    Effect effect = call.site().effect();
    Meaning meaning = machine.scope.meaning(call.call());
    Term subject = call.valueOf(call.call().subject());
    if (call.call().dispatch() == Call.Dispatch.NEW
        && call.call().method().owner().name().equals(Names.COMPLETABLE_FUTURE)) {
      return List.of(Exit.returning(state, promise(call, Promise.Completer.PROJECT, state)));
    } else if (effect == Effect.READY || effect == Effect.FAILED) {
      return Names.isFuture(call.call().method().returnType()) ? ready(call, subject, state) : null;
    } else if (effect == Effect.STARTS) {
      return start(call, meaning, state);
    } else if (effect == Effect.AWAITS_ALL || (effect == null && meaning == Meaning.AWAITS_ANY)) {
      return awaitAll(call, state);
    } else if (meaning == Meaning.AWAITS_OTHERS) {
      state.hasAwaitedAll = true;
      return Exit.then(
          Exit.all(machine.scheduler.runUntil(null, call, state), machine.terms.nothing()),
          (after, unused) -> machine.unseen.call(call, after));
    } else if (subject == null) {
      return null;
    } else if (meaning == Meaning.POLLS_FUTURE) {
      return poll(
          call,
          subject,
          state,
          (way, done) ->
              done == null
                  ? List.of(Exit.returning(way, call.arguments().get(0)))
                  : outcomeOf(done, call, way));
    } else if (meaning == Meaning.TELLS_STATE) {
      return poll(
          call,
          subject,
          state,
          (way, done) ->
              List.of(
                  Exit.returning(
                      way,
                      machine.terms.constant(
                          done == null
                              ? "RUNNING"
                              : done.failure() == null ? "SUCCESS" : "FAILED"))));
    } else if (effect == null) {
      return null;
    }
    return switch (effect) {
      case COMPLETES, FAILS -> complete(call, subject, meaning, state);
      case JOINS -> join(call, subject, state);
      case TESTS_DONE -> poll(call, subject, state, (way, done) -> test(done, meaning, way));
      case TESTS_SUCCESS, TESTS_FAILURE, GETS_VALUE, GETS_CAUSE ->
          inspect(call, subject, effect, state);
      case ADAPTS ->
          call.arguments().size() == (call.receiver() == null ? 1 : 0)
              ? List.of(Exit.returning(state, subject))
              : stage(call, subject, state);
      default -> effect.isStage() ? stage(call, subject, state) : null;
    };
  }

  /** Unseen code is given callbacks, and so makes a request of its own. */
  List<Exit> callBack(
      Invocation call, List<Continuation.Callback> callbacks, Term value, State state) {
    Term request = machine.terms.symbol(new Continuation.Request(call.place()), null);
    return Exit.all(
        machine.scheduler.register(
            call, Continuation.Kind.CALLBACK, List.of(request), callbacks, request, state),
        value);
  }

  private Term promise(Invocation call, Promise.Completer completer, State state) {
    Term future = machine.allocate(call.place());
    state.promises.put(future, Promise.pending(completer));
    return future;
  }

  private List<Exit> ready(Invocation call, @Nullable Term given, State state) {
    Term future = machine.allocate(call.place());
    boolean succeeds = call.site().effect() == Effect.READY;
    state.promises.put(
        future,
        new Promise(
            Promise.Completer.STAGE,
            succeeds ? Objects.requireNonNullElse(given, machine.terms.nothing()) : null,
            succeeds ? null : failure(call, given, state),
            false,
            null));
    return List.of(Exit.returning(state, future));
  }

  private Failure failure(Invocation call, @Nullable Term exception, State state) {
    Failure fresh = machine.unseen.failure(call.place(), null, Failure.Basis.REQUEST);
    return state.failure != null && Objects.equals(state.failure.exception(), exception)
        ? state.failure
        : fresh;
  }

  private @Nullable List<Exit> start(Invocation call, @Nullable Meaning meaning, State state) {
    List<Continuation.Callback> work = machine.handlers.givenTo(call, state);
    if (work.isEmpty()) {
      return null;
    }
    List<Exit> exits = new ArrayList<>(machine.unseen.exceptions(call, state));
    Term receiver = call.receiver();
    boolean completesItsReceiver = receiver != null && state.promises.containsKey(receiver);
    Term future =
        completesItsReceiver && receiver != null
            ? receiver
            : promise(call, Promise.Completer.STAGE, state);
    Term signal = machine.fresh(call.place(), Machine.Role.REQUEST, List.of());
    state.promises.put(signal, Promise.pending(Promise.Completer.STAGE));
    if (work.get(0).handler().lane() == Lane.Plain.CALLER) {
      state.promises.put(
          signal, new Promise(Promise.Completer.STAGE, machine.terms.nothing(), null, false, null));
    } else {
      state.schedule(
          new Task(
              meaning == Meaning.DELAYS || meaning == Meaning.REPEATS
                  ? Task.Kind.DELAY
                  : Task.Kind.START,
              signal,
              call.place(),
              null));
    }
    if (meaning == Meaning.REPEATS) {
      machine.obligations.escape(call.arguments(), state);
    }
    exits.addAll(
        Exit.all(
            machine.scheduler.register(
                call, Continuation.Kind.STAGE, List.of(signal), work, future, state),
            future));
    return exits;
  }

  private List<Exit> awaitAll(Invocation call, State state) {
    Set<Term> inputs = new LinkedHashSet<>();
    for (Term given : call.arguments()) {
      if (!state.heap.knowsAllOf(given) || state.promises.containsKey(given)) {
        inputs.add(given);
      }
      inputs.addAll(machine.containers.knownElements(given, state));
    }
    inputs.removeIf(Term::isConstant);
    Term future = promise(call, Promise.Completer.STAGE, state);
    return Exit.all(
        machine.scheduler.register(
            call, Continuation.Kind.STAGE, List.copyOf(inputs), List.of(), future, state),
        future);
  }

  private List<Exit> stage(Invocation call, Term subject, State state) {
    Term other =
        call.receiver() == null
            ? null
            : call.valueOf(call.call().argumentOfType(Names.COMPLETION_STAGE));
    List<Continuation.Callback> callbacks = machine.handlers.givenTo(call, state);
    Term future = promise(call, Promise.Completer.STAGE, state);
    if (callbacks.isEmpty()) {
      machine.obligations.escape(
          call.arguments().stream()
              .filter(given -> !given.equals(subject) && !Objects.equals(given, other))
              .toList(),
          state);
      // A handler that cannot be seen may pass the failure on.
      if (call.site().effect() == Effect.OBSERVES || call.site().effect() == Effect.SEES_FAILURE) {
        state.promises.computeIfPresent(future, (unused, promise) -> promise.escaped());
      }
    }
    return Exit.all(
        machine.scheduler.register(
            call,
            Continuation.Kind.STAGE,
            other == null ? List.of(subject) : List.of(subject, other),
            callbacks,
            future,
            state),
        future);
  }

  private List<Exit> complete(
      Invocation call, Term future, @Nullable Meaning meaning, State state) {
    boolean succeeds = call.site().effect() == Effect.COMPLETES;
    Term given = call.arguments().isEmpty() ? machine.terms.nothing() : call.arguments().get(0);
    if (machine.sites.futures().setsDeadline(call.call())) {
      return Exit.all(
          machine.scheduler.setDeadline(call, future, succeeds ? given : null, state), future);
    }
    Term wasPending = machine.terms.constant(!state.isDone(future));
    if (!state.promises.containsKey(future)
        && (future.origin() == null || !future.operands().isEmpty())) {
      machine.run.observed.endARequest();
      if (meaning != Meaning.CANCELS) {
        state.tell();
      }
      return List.of(
          Exit.returning(
              state,
              machine.fresh(
                  call.place(), Machine.Role.VALUE, List.of(future), Term.Trait.OF_THE_RECORD)));
    }
    Promise.Completion completion =
        machine.checks.complete(call, future, succeeds ? given : null, state);
    if (!succeeds && meaning != Meaning.CANCELS) {
      state.tell();
    }
    Promise outcome =
        new Promise(
            Promise.Completer.PROJECT,
            succeeds ? given : null,
            succeeds ? null : failure(call, given, state),
            false,
            completion);
    return Exit.all(machine.scheduler.settle(future, outcome, call, state), wasPending);
  }

  private List<Exit> join(Invocation call, Term future, State state) {
    boolean isKnownDone = state.isDone(future) || isAmongTheAwaited(future, state);
    machine.run.observed.join(call.site(), !isKnownDone, state.guesses);
    state.mayHaveWaited = true;
    List<Exit> exits =
        new ArrayList<>(
            call.isCaught() && !isKnownDone ? machine.unseen.exceptions(call, state) : List.of());
    if (isKnownDone && !state.isDone(future)) {
      exits.add(
          Exit.returning(
              state,
              machine.terms.apply(
                  Machine.Role.ANSWER, List.of(future), null, Term.Trait.OF_THE_RECORD)));
      return exits;
    }
    for (State after : machine.scheduler.await(future, call, state)) {
      Promise done = after.promises.get(future);
      exits.addAll(
          done != null && done.isDone()
              ? outcomeOf(done, call, after)
              : List.of(
                  Exit.returning(
                      after,
                      machine.fresh(
                          call.place(),
                          Machine.Role.ANSWER,
                          List.of(),
                          Term.Trait.OF_THE_RECORD))));
    }
    return exits;
  }

  /** A future that is found in a collection, once a collection of futures is done. */
  private static boolean isAmongTheAwaited(Term future, State state) {
    return state.hasAwaitedAll
        && !state.promises.containsKey(future)
        && (!future.operands().isEmpty()
            || future.origin() == null
            || future.is(Term.Trait.BLURRED));
  }

  private static List<Exit> outcomeOf(Promise done, Invocation call, State state) {
    Failure failure = done.failure();
    if (failure == null) {
      return List.of(Exit.returning(state, Objects.requireNonNull(done.value())));
    }
    Type wrapper =
        call.call().method().thrownTypes().stream()
            .filter(type -> type.isA("java.util.concurrent.ExecutionException"))
            .findFirst()
            .orElse(null);
    return List.of(
        Exit.throwing(
            state,
            new Failure(
                failure.exception(),
                wrapper,
                failure.isExpected() ? Failure.Basis.REQUEST : Failure.Basis.POSSIBLE,
                call.place().trace())));
  }

  /** Goes on with the future pending, which is null, and with each way in which it can be done. */
  private List<Exit> poll(
      Invocation call,
      Term future,
      State state,
      BiFunction<State, @Nullable Promise, List<Exit>> next) {
    Promise now = state.promises.get(future);
    if (now != null && (now.isDone() || (future.equals(machine.run.result) && !now.isEscaped()))) {
      return next.apply(state, now.isDone() ? now : null);
    }
    List<Exit> exits = new ArrayList<>();
    boolean isAwaited = isAmongTheAwaited(future, state);
    for (State after : machine.scheduler.await(future, call, state.copy())) {
      Promise done = after.promises.get(future);
      if (done != null && done.isDone()) {
        exits.addAll(next.apply(after, done));
      }
    }
    if (!isAwaited) {
      exits.addAll(next.apply(state, null));
    }
    return exits;
  }

  private List<Exit> test(@Nullable Promise done, @Nullable Meaning meaning, State state) {
    boolean hasFailed = done != null && done.failure() != null;
    state.unexamined = null;
    if (meaning == Meaning.TESTS_CANCELLED && hasFailed) {
      return List.of(
          Exit.returning(
              state.copy().guessing(Assumption.CANCELLATION), machine.terms.constant(true)),
          Exit.returning(state, machine.terms.constant(false)));
    }
    boolean holds =
        meaning == Meaning.TESTS_FAILED
            ? hasFailed
            : meaning == Meaning.TESTS_SUCCEEDED
                ? done != null && !hasFailed
                : done != null && meaning != Meaning.TESTS_CANCELLED;
    return List.of(Exit.returning(state, machine.terms.constant(holds)));
  }

  /** The outcome of a request is treated as a future that is done. */
  private List<Exit> inspect(Invocation call, Term outcome, Effect effect, State state) {
    Terms terms = machine.terms;
    List<Exit> exits = new ArrayList<>();
    for (State after : machine.scheduler.await(outcome, call, state)) {
      Promise done = after.promises.get(outcome);
      Failure failure = done == null ? null : done.failure();
      Term value = done == null ? null : done.value();
      if (effect != Effect.GETS_VALUE) {
        after.unexamined = null;
      }
      exits.add(
          Exit.returning(
              after,
              switch (effect) {
                case TESTS_SUCCESS -> terms.constant(value != null);
                case TESTS_FAILURE -> terms.constant(failure != null);
                case GETS_CAUSE -> failure == null ? terms.nothing() : failure.exception();
                default -> value != null ? value : machine.handlers.missing(after);
              }));
    }
    return exits;
  }
}
