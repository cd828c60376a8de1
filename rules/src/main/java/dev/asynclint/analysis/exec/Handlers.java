package dev.asynclint.analysis.exec;

import dev.asynclint.analysis.confidence.Assumption;
import dev.asynclint.analysis.confidence.Guesses;
import dev.asynclint.analysis.graph.Handler;
import dev.asynclint.analysis.graph.Lane;
import dev.asynclint.analysis.graph.Site;
import dev.asynclint.analysis.symbolic.Term;
import dev.asynclint.analysis.value.Frame;
import dev.asynclint.analysis.value.Value;
import dev.asynclint.catalogue.Effect;
import dev.asynclint.catalogue.Entry;
import dev.asynclint.catalogue.Meaning;
import dev.asynclint.model.Body;
import dev.asynclint.model.Code;
import dev.asynclint.model.Method;
import dev.asynclint.model.Names;
import dev.asynclint.model.Type;
import dev.asynclint.model.Variable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the project's code in what a library is given, and runs it when its futures are done. */
final class Handlers {
  /** The names that libraries give to a callback's method that runs after any outcome. */
  private static final Pattern RUNS_LAST =
      Pattern.compile("(?i).*(final|always|finish|done|close|terminat|end$).*");

  private final Machine machine;

  Handlers(Machine machine) {
    this.machine = machine;
  }

  /** The handlers of the call graph that this path has really passed. */
  List<Continuation.Callback> givenTo(Invocation call, State state) {
    List<Continuation.Callback> callbacks = new ArrayList<>();
    Set<Code> found = new HashSet<>();
    for (Handler handler : call.site().handlers()) {
      Term given = call.valueOf(handler.source());
      Code code = handler.frame().code();
      Term self =
          given == null || !given.is(Term.Trait.ALLOCATED)
              ? given
              : given.origin() instanceof Value.Lambda || isOf(given, code)
                  ? (isOf(given, code) ? given : null)
                  : state.heap.reachableFrom(List.of(given)).stream()
                      .filter(part -> isOf(part, code))
                      .findFirst()
                      .orElse(null);
      if (self != null && !handler.frame().isInStrangersJar() && found.add(code)) {
        callbacks.add(new Continuation.Callback(handler, self));
      }
    }
    return callbacks;
  }

  private static boolean isOf(Term object, Code code) {
    return object.origin() instanceof Value.Lambda lambda
        ? lambda.closure() == code
        : code instanceof Method
            && object.exactType() != null
            && object.exactType().ancestry().contains(code.owner());
  }

  boolean runAtOnce(Invocation call, List<Continuation.Callback> callbacks) {
    return call.site().callsAtOnce()
        || iterates(call)
        || callbacks.stream().allMatch(callback -> callback.handler().lane() == Lane.Plain.CALLER);
  }

  /** Unseen code is taken to follow the convention of {@code Iterable}. */
  static boolean iterates(Invocation call) {
    return call.place().name().equals("forEach");
  }

  /** The null that stands in the place of a failed request's value. */
  Term missing(State state) {
    Term missing = machine.terms.symbol(Machine.Role.MISSING, null, Term.Trait.OF_THE_RECORD);
    state.facts =
        Objects.requireNonNullElse(
            state.facts.assuming(machine.terms.isNull(missing), true), state.facts);
    return missing;
  }

  /** Runs a continuation whose inputs are done, and completes the future that depends on it. */
  List<State> run(Continuation next, @Nullable Invocation running, State state) {
    List<Promise> inputs =
        next.inputs().stream()
            .map(state.promises::get)
            .filter(input -> input != null && input.isDone())
            .toList();
    Failure failure =
        inputs.stream().map(Promise::failure).filter(Objects::nonNull).findFirst().orElse(null);
    Effect effect = next.place().site().effect();
    Promise passed =
        failure != null
            ? Scheduler.failed(failure)
            : Scheduler.succeeded(
                inputs.size() == 1 && effect != Effect.AWAITS_ALL
                    ? Objects.requireNonNull(inputs.get(0).value())
                    : machine.terms.nothing());
    if (next.kind() == Continuation.Kind.RELAY) {
      return machine.scheduler.settle(next.dependent(), inputs.get(0), running, state);
    }
    if (failure != null) {
      state.fail(failure, null);
    }
    boolean replaces =
        next.kind() == Continuation.Kind.STAGE
            && (effect == Effect.HANDLES
                || (failure != null
                    ? effect == Effect.RECOVERS
                    : effect != Effect.RECOVERS
                        && effect != Effect.OBSERVES
                        && effect != Effect.SEES_FAILURE));
    boolean isUnderstood = isUnderstood(next);
    if (!isUnderstood && machine.obligations.areTracked(next.terms(), state)) {
      state.guessing(Assumption.UNKNOWN_PROTOCOL);
    }
    List<Continuation.Callback> due =
        next.callbacks().stream()
            .filter(callback -> isDue(callback.handler(), failure != null))
            .toList();
    List<State> states = new ArrayList<>();
    for (Continuation.Callback callback :
        failure == null ? List.<Continuation.Callback>of() : next.callbacks()) {
      if (callback.handler().trigger() == Handler.Trigger.CANCELLATION) {
        runOne(
                callback,
                next,
                inputs,
                failure,
                running,
                state.copy().guessing(Assumption.CANCELLATION))
            .forEach(exit -> states.add(exit.state()));
      }
    }
    if (due.isEmpty()) {
      if (!isUnderstood && failure == null) {
        // Unseen code may call a lone handler of a Throwable with null.
        machine.obligations.escape(
            next.callbacks().stream().map(Continuation.Callback::self).toList(), state);
      }
      if (failure != null && !isUnderstood && next.kind() == Continuation.Kind.CALLBACK) {
        return List.of();
      } else if (failure != null) {
        machine.checks.skipOnFailure(next, state);
      }
      return next.kind() == Continuation.Kind.CALLBACK
          ? List.of(state)
          : machine.scheduler.settle(
              next.dependent(),
              replaces
                  ? Scheduler.succeeded(
                      machine.fresh(
                          next.place(), Machine.Role.ANSWER, List.of(), Term.Trait.OF_THE_RECORD))
                  : passed,
              running,
              state);
    }
    for (Exit exit : runOneOf(due, next, inputs, failure, running, state)) {
      State after = exit.state();
      Failure thrown = exit.thrown();
      Continuation.Callback told =
          thrown == null || failure != null
              ? null
              : next.callbacks().stream()
                  .filter(callback -> partOf(callback.handler()) == Effect.ON_ANY_FAILURE)
                  .findFirst()
                  .orElse(null);
      if (told != null) {
        runOne(told, next, inputs, thrown, running, after)
            .forEach(last -> states.add(last.state()));
      } else if (next.kind() == Continuation.Kind.CALLBACK) {
        // Unseen code gets what its callback returns.
        machine.obligations.escape(List.of(exit.value()), after);
        states.add(after);
      } else if (thrown == null && replaces) {
        states.addAll(passOn(exit.value(), next, failure != null, running, after));
      } else {
        states.addAll(
            machine.scheduler.settle(
                next.dependent(),
                thrown == null || (failure != null && !replaces)
                    ? passed
                    : Scheduler.failed(thrown),
                running,
                after));
      }
    }
    return states;
  }

  private List<State> passOn(
      Term value, Continuation stage, boolean recovers, @Nullable Invocation running, State state) {
    Entry entry = stage.place().site().entry();
    if (recovers) {
      state.recovery = stage.place();
    }
    if (entry != null && entry.composes() && !value.isConstant()) {
      return machine.scheduler.register(
          new Continuation(
              stage.place(),
              Continuation.Kind.RELAY,
              List.of(value),
              List.of(),
              stage.dependent(),
              stage.followsCompletion()),
          running,
          state);
    }
    // A lazy library's function may give a publisher, or test an element.
    boolean isPlain = entry == null || (!entry.lazy() && entry.effect() != Effect.ADAPTS);
    // The scanner can take a function for the overload that gives no value.
    isPlain &=
        stage.callbacks().stream()
            .anyMatch(
                callback ->
                    !machine
                        .scope
                        .definitions(callback.handler().frame().body())
                        .returned()
                        .isEmpty());
    return machine.scheduler.settle(
        stage.dependent(),
        Scheduler.succeeded(
            isPlain
                ? value
                : machine.fresh(
                    stage.place(), Machine.Role.ANSWER, List.of(), Term.Trait.OF_THE_RECORD)),
        running,
        state);
  }

  /** Of several methods that may be the one to be called, those that see to the result count. */
  private List<Exit> runOneOf(
      List<Continuation.Callback> due,
      Continuation next,
      List<Promise> inputs,
      @Nullable Failure failure,
      @Nullable Invocation running,
      State state) {
    boolean isUnknownObject =
        !isUnderstood(next)
            && next.callbacks().stream()
                .anyMatch(callback -> callback.handler().frame().code() instanceof Method);
    if (due.size() == 1 && !isUnknownObject) {
      return runOne(due.get(0), next, inputs, failure, running, state);
    }
    List<List<Exit>> runs =
        due.stream()
            .map(callback -> runOne(callback, next, inputs, failure, running, state.copy()))
            .toList();
    List<List<Exit>> active =
        runs.stream()
            .filter(exits -> exits.stream().anyMatch(exit -> hasActed(state, exit.state())))
            .toList();
    List<Exit> exits = (active.size() == 1 ? active : runs).stream().flatMap(List::stream).toList();
    // An unknown type may have a method, like a finally, that runs after the others.
    boolean mayHaveALastWord =
        failure != null
            && isUnknownObject
            && next.callbacks().stream()
                .anyMatch(
                    callback ->
                        isDue(callback.handler(), false)
                            && RUNS_LAST
                                .matcher(callback.handler().frame().method().name())
                                .matches());
    if (active.size() > 1
        || (active.isEmpty() && isUnknownObject && failure == null)
        || mayHaveALastWord) {
      exits.forEach(
          exit ->
              machine.obligations.escape(
                  next.callbacks().stream().map(Continuation.Callback::self).toList(),
                  exit.state()));
    }
    return exits;
  }

  private static boolean hasActed(State before, State after) {
    return !after.waiting.equals(before.waiting)
        || before.promises.entrySet().stream()
            .anyMatch(
                each ->
                    each.getValue().isOwed()
                        && !each.getValue().equals(after.promises.get(each.getKey())));
  }

  private List<Exit> runOne(
      Continuation.Callback callback,
      Continuation next,
      List<Promise> inputs,
      @Nullable Failure failure,
      @Nullable Invocation running,
      State state) {
    Handler handler = callback.handler();
    Frame frame = handler.frame();
    Meaning meaning = machine.scope.meaning(next.place().call());
    boolean holds = machine.obligations.areHeldBy(List.of(callback.self()), state);
    if (next.place()
                .context()
                .chain()
                .filter(context -> context.frame().code() == frame.code())
                .count()
            > machine.calls.maxRetries()
        || !(machine.budget.coversWaits()
            || machine.obligations.areTracked(List.of(callback.self()), state))) {
      machine.run.observed.leaveOut();
      machine.run.observed.skipped.add(frame.body());
      machine.obligations.escape(List.of(callback.self()), state);
      return List.of(
          Exit.returning(
              state,
              machine.fresh(next.place(), Machine.Role.ANSWER, List.of(), Term.Trait.BLURRED)));
    }
    if (!frame.isSource()) {
      machine.obligations.escape(List.of(callback.self()), state);
    }
    Gap before = state.gap;
    Guesses doubtsBefore = state.gapDoubts;
    state.doubts = Guesses.NONE;
    state.hasForked = false;
    boolean hadCounted = state.hasCounted;
    state.hasCounted = false;
    state.lastDoubts = Guesses.NONE;
    if (failure != null) {
      state.handled = failure.exception();
    }
    if (holds) {
      state.gap = null;
      state.isGapSettled = false;
    }
    List<Term> arguments = argumentsOf(callback, next, inputs, failure, state);
    Activation.Handling handling =
        new Activation.Handling(
            failure != null,
            handler.trigger() == Handler.Trigger.OUTCOME,
            meaning == Meaning.DELAYS || meaning == Meaning.REPEATS,
            next.followsCompletion());
    Invocation pinning = running == null ? null : running.pinning(next.terms());
    machine.run.pinned.addAll(next.terms());
    if (!isUnderstood(next)) {
      machine.run.unknownCallbacks.add(CallingContext.of(next.place(), frame));
    }
    machine.run.handlerContexts.add(CallingContext.of(next.place(), frame));
    List<Exit> exits =
        machine.calls.enter(
            next.place(), pinning, frame, callback.self(), arguments, handling, false, state);
    if (meaning == Meaning.PUBLISHES_MANY && failure == null) {
      exits =
          Exit.then(
              exits,
              (after, value) ->
                  Stream.concat(
                          Stream.of(Exit.returning(after.copy(), value)),
                          machine
                              .calls
                              .enter(
                                  next.place().inRound(1),
                                  pinning,
                                  frame,
                                  callback.self(),
                                  List.of(),
                                  handling,
                                  false,
                                  after.guessing(Assumption.MANY_ELEMENTS))
                              .stream())
                      .toList());
    }
    machine
        .run
        .pinned
        .subList(machine.run.pinned.size() - next.terms().size(), machine.run.pinned.size())
        .clear();
    // That any call may throw is no reason to follow a failure further than a catch clause.
    exits =
        exits.stream()
            .filter(exit -> exit.thrown() == null || exit.thrown().isExpected())
            .map(
                exit ->
                    machine.checks.endHandler(
                        next, callback, holds, failure, before, doubtsBefore, exit))
            .toList();
    exits.forEach(exit -> exit.state().hasCounted = hadCounted);
    exits.forEach(
        exit ->
            exit.state().isGapSettled =
                exit.state().gap != null && (holds || exit.state().isGapSettled));
    return exits;
  }

  private List<Term> argumentsOf(
      Continuation.Callback callback,
      Continuation next,
      List<Promise> inputs,
      @Nullable Failure failure,
      State state) {
    Handler handler = callback.handler();
    Body body = handler.frame().body();
    List<Variable> parameters = body.parameters();
    Variable error =
        parameters.stream()
            .filter(each -> each.type().isA(Names.THROWABLE))
            .reduce((one, other) -> other)
            .orElse(null);
    boolean seesBoth = handler.trigger() == Handler.Trigger.OUTCOME;
    if (error == null
        && (handler.trigger() == Handler.Trigger.FAILURE
            ? parameters.size() == 1
            : seesBoth && parameters.size() == 2)) {
      error = parameters.get(parameters.size() - 1);
    }
    boolean givesValues =
        next.place().site().effect() != Effect.STARTS && (failure == null || seesBoth);
    Iterator<Promise> values = inputs.iterator();
    List<Term> arguments = new ArrayList<>();
    for (Variable parameter : parameters) {
      if (parameter == error && (seesBoth || failure != null)) {
        arguments.add(failure == null ? machine.terms.nothing() : failure.exception());
      } else if (seesBoth
          && (machine.scope.catalogue().isOutcome(parameter.type())
              || (parameters.size() == 1 && Names.isFuture(parameter.type())))) {
        arguments.add(next.inputs().get(0));
      } else if (givesValues && values.hasNext()) {
        arguments.add(
            failure != null ? missing(state) : Objects.requireNonNull(values.next().value()));
      } else {
        arguments.add(machine.fresh(next.place(), parameter, List.of(), Term.Trait.OF_THE_RECORD));
      }
    }
    boolean ignoresError =
        failure != null
            && seesBoth
            && (error == null || !machine.scope.bodies().entryOf(body).needs(error));
    state.unexamined = ignoresError ? missing(state) : null;
    return arguments;
  }

  private static boolean isDue(Handler handler, boolean hasFailed) {
    return switch (handler.trigger()) {
      case OUTCOME -> true;
      case FAILURE -> hasFailed;
      case SUCCESS, OTHER -> !hasFailed;
      case CANCELLATION -> false;
    };
  }

  /** Whether it is known that exactly one of the handlers runs, once. */
  boolean isUnderstood(Continuation next) {
    Site site = next.place().site();
    return site.isStage()
        || site.effect() == Effect.STARTS
        || machine.scope.meaning(site.call()) == Meaning.PUBLISHES_MANY
        || next.callbacks().stream()
            .map(Continuation.Callback::handler)
            .anyMatch(
                handler ->
                    partOf(handler) != null
                        || handler.frame().body().parameters().stream()
                            .anyMatch(each -> machine.scope.catalogue().isOutcome(each.type())));
  }

  /** The part that the handler plays in a callback type that the catalogue describes. */
  private @Nullable Effect partOf(Handler handler) {
    Value self = handler.frame().self();
    Type type = self == null ? null : self.type();
    Entry entry =
        type != null && handler.frame().code() instanceof Method method
            ? machine.scope.catalogue().lookUp(type, method)
            : null;
    return entry == null ? null : entry.effect();
  }
}
