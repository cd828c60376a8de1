package dev.asynclint.analysis.exec;

import dev.asynclint.analysis.confidence.Assumption;
import dev.asynclint.analysis.confidence.Guesses;
import dev.asynclint.analysis.graph.Handler;
import dev.asynclint.analysis.symbolic.Term;
import dev.asynclint.analysis.trace.Trace;
import dev.asynclint.analysis.value.Frame;
import dev.asynclint.catalogue.Effect;
import dev.asynclint.model.Field;
import dev.asynclint.model.Method;
import dev.asynclint.model.Span;
import dev.asynclint.model.Stmt;
import dev.asynclint.model.Type;
import dev.asynclint.model.Variable;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The questions about the result that each state can answer. */
final class ResultChecks {
  /** Such an exception is how some clients report a miss. */
  private static final Pattern MISS =
      Pattern.compile(".*(NotFound|NoSuch|Empty|Missing|NoResult).*");

  private final Machine machine;

  ResultChecks(Machine machine) {
    this.machine = machine;
  }

  /**
   * A call completes a future, with the value or else with a failure. Null unless it is the result.
   */
  Promise.@Nullable Completion complete(
      Invocation call, Term future, @Nullable Term value, State state) {
    if (!call.site().frame().isSource()
        || !machine.isResult(future)
        || !state.promises.containsKey(future)) {
      return null;
    }
    Activation.Handling handling = call.caller().handling();
    Promise.Completion completion =
        new Promise.Completion(
            call.place(),
            call.caller()
                .chain()
                .anyMatch(each -> each.handling() != null && each.handling().isTimer()),
            state.failure != null);
    Promise before = Objects.requireNonNull(state.promises.get(future));
    if (value != null && before.isDone()) {
      repeat(before, completion, call, value, state);
    } else if (value != null) {
      if (state.unexamined != null
          && state.heap.reachableFrom(List.of(value)).stream()
              .anyMatch(part -> part.any(state.unexamined::equals))) {
        ignoreError(call.place().context(), state);
      } else {
        checkValue(Witness.of(call.place()), value, state);
      }
      boolean isInCatch =
          state.clause != null
              && call.place().trace().steps().stream()
                  .anyMatch(
                      step -> state.clause != null && state.clause.span().contains(step.span()));
      String when =
          machine.entryPoint.isTimeout()
              ? "on a timeout"
              : isInCatch && state.clause != null
                  ? whenCaught(state.clause)
                  : call.caller()
                              .chain()
                              .anyMatch(
                                  each ->
                                      each.handling() != null && each.handling().isForAFailure())
                          || (handling != null && state.recovery != null)
                      ? "on a failure"
                      : null;
      checkDrop(call.place(), when, value, state);
    }
    if (!before.isDone()) {
      // What follows a completion is a fault however the path has come to it.
      state.guesses = state.guesses.only(guess -> guess.assumption() != Assumption.DROPPED_DETAIL);
      state.hasFailedSince = false;
      state.hasYieldedSince = false;
      state.mayHaveWaited |= state.waiting.isEmpty();
    }
    return completion;
  }

  /**
   * The result gets its outcome, from a call or from the future that the entry point has returned.
   */
  void deliver(Promise outcome, State state) {
    state.gap = null;
    state.gapDoubts = Guesses.NONE;
    if (outcome.first() == null && outcome.value() != null && state.recovery != null) {
      checkDrop(state.recovery, "on a failure", outcome.value(), state);
    }
  }

  private void repeat(
      Promise before, Promise.Completion second, Invocation call, Term value, State state) {
    Promise.Completion first = before.first();
    if (first == null
        || before.failure() != null
        || state.hasFailedSince
        || first.isByTimer()
        || second.isByTimer()
        || isASafetyNet(call.place(), first.place())) {
      return;
    }
    // Unseen code may never call the one handler where it calls the other.
    if (first
        .place()
        .context()
        .chain()
        .anyMatch(
            context ->
                machine.run.unknownCallbacks.contains(context)
                    && second.place().context().chain().noneMatch(context::equals))) {
      return;
    }
    Activation.Handling handling = call.caller().handling();
    boolean races = state.hasYieldedSince && (handling == null || !handling.followsCompletion());
    // An empty second result loses nothing.
    if (races
        && (first.isAFallback()
            || call.place().context().chain().anyMatch(machine.run.unknownCallbacks::contains))) {
      return;
    }
    Guesses guesses =
        races || state.facts.imply(machine.containers.isEmpty(value, state))
            ? state.guesses.and(Assumption.RACE)
            : state.guesses;
    boolean firstIsTheFault =
        races
            && first
                .place()
                .context()
                .chain()
                .allMatch(context -> machine.run.isOnTheEntryThread(context));
    machine.run.observed.repeat(
        Witness.of(firstIsTheFault ? second.place() : first.place()),
        Witness.of(firstIsTheFault ? first.place() : second.place()),
        guesses);
  }

  /**
   * Whether it stands in the {@code finally} of a {@code try} that has made the first completion.
   */
  private boolean isASafetyNet(Place second, Place first) {
    List<Trace.Step> toFirst = first.trace().steps();
    return Stream.iterate(second, Objects::nonNull, place -> place.context().caller())
        .anyMatch(
            place -> {
              Stmt.Try attempt =
                  machine.scope.nesting(place.site().frame()).finalizedBy(place.call());
              Span span = attempt == null ? null : attempt.span();
              return span != null && toFirst.stream().anyMatch(step -> span.contains(step.span()));
            });
  }

  private void checkValue(Witness completion, Term value, State state) {
    if (value.head() instanceof Field field
        && value.is(Term.Trait.SHARED)
        && !state.heap.slotsOf(value).isEmpty()) {
      machine.run.observed.share(completion.site(), field);
    }
    boolean isNull = state.facts.simplest(value).isNull();
    Term found =
        isNull
            ? value
            : machine.containers.knownElements(value, state).stream()
                .filter(
                    element ->
                        state.heap.knowsAllOf(value) && state.facts.simplest(element).isNull())
                .findFirst()
                .orElse(null);
    Witness place =
        isNull && state.recovery != null && value.isConstant()
            ? Witness.of(state.recovery)
            : completion;
    machine.run.observed.completeWith(place, found == null ? null : !isNull, found, state.guesses);
  }

  /** As {@code List.of(null)}, which throws where another list would have held the null. */
  List<Exit> listOfNull(Invocation call, State state) {
    if (state.unexamined != null
        && call.arguments().contains(state.unexamined)
        && machine.obligations.isOpen(state)) {
      ignoreError(call.place().context(), state);
      return List.of();
    }
    Exit thrown =
        machine.unseen.nullPointer(
            call.arguments().stream()
                .filter(each -> state.facts.simplest(each).isNull())
                .findFirst()
                .orElseThrow(),
            null,
            call.call().span(),
            state,
            call.caller());
    if (state.failure == null
        && call.arguments().stream().anyMatch(Term::isNull)
        && machine.obligations.isOpen(state)) {
      return List.of(
          Exit.returning(
              state,
              machine.containers.of(machine.allocate(call.place()), call.arguments(), state)));
    }
    return List.of(thrown);
  }

  private void ignoreError(CallingContext context, State state) {
    Place stage =
        context
            .chain()
            .filter(machine.run.handlerContexts::contains)
            .map(CallingContext::caller)
            .filter(Objects::nonNull)
            .findFirst()
            .orElse(null);
    if (stage != null && state.failure != null) {
      machine.run.observed.defect(
          lost(stage, "the handler of " + stage.name() + " uses the value and ignores the error"),
          state.failure.trace(),
          state.guesses,
          Guesses.NONE);
    }
  }

  private void checkDrop(Place completion, @Nullable String when, Term value, State state) {
    if (when == null || state.hasTold) {
      return;
    }
    machine.run.observed.answerUntold(completion.site());
    if (state.heap.knowsAllOf(value)
        && state.facts.imply(machine.containers.isEmpty(value, state))) {
      boolean isRecovered =
          state.recovery != null
              && !when.startsWith("when")
              && value.head() instanceof Place made
              && made.context()
                  .chain()
                  .anyMatch(context -> Objects.equals(context.caller(), state.recovery));
      if (isRecovered || state.recovery == null || when.startsWith("when")) {
        state.drop =
            new Drop(
                Witness.of(isRecovered && state.recovery != null ? state.recovery : completion),
                when);
      }
    }
  }

  private static @Nullable String whenCaught(Stmt.Catch clause) {
    return clause.types().stream().anyMatch(type -> MISS.matcher(type.simpleName()).matches())
        ? null
        : "when " + clause.types().get(0).simpleName() + " is caught";
  }

  /** A call changes a collection, which the result may have been given. */
  void change(Term collection, Invocation call, State state) {
    for (Promise promise : state.promises.values()) {
      if (promise.first() != null
          && Objects.equals(collection, promise.value())
          && collection.is(Term.Trait.ALLOCATED)
          && !(state.hasYieldedSince && state.mayHaveWaited)
          && !state.hasFailedSince) {
        machine.run.observed.lateFill(
            Witness.of(promise.first().place()), call.site(), state.guesses);
      }
    }
  }

  /** A failure passes a stage by, or finds no method in a callback. */
  void skipOnFailure(Continuation stage, State state) {
    boolean isBlamed =
        state.gap != null
            && state.failure != null
            && Objects.equals(state.handled, state.failure.exception())
            && state.gap.kind() == Defect.Kind.LEFT_OPEN
            && state.gap.isInHandler();
    if (stage.place().site().frame().isSource()
        && !state.isDone(machine.run.result)
        && !isBlamed
        && machine.obligations.areTracked(
            stage.callbacks().stream().map(Continuation.Callback::self).toList(), state)) {
      Place place = stage.place();
      state.gap =
          lost(
              place,
              place.site().isStage()
                  ? place.name() + " runs only on success, and has no failure stage after it"
                  : "the callback given to " + place.name() + " has no failure method");
      state.gapDoubts = Guesses.NONE;
    }
  }

  /**
   * Blames a handler that ends with the result open, where no place in it is to blame.
   *
   * @param holds whether it was given something to complete
   * @param failure what it was run for, if anything
   * @param before the gap of the path before it ran
   */
  Exit endHandler(
      Continuation stage,
      Continuation.Callback callback,
      boolean holds,
      @Nullable Failure failure,
      @Nullable Gap before,
      Guesses doubtsBefore,
      Exit exit) {
    State state = exit.state();
    Place place = stage.place();
    Frame frame = callback.handler().frame();
    boolean ignoresError = state.unexamined != null;
    Failure thrown = exit.thrown();
    state.unexamined = null;
    if (thrown != null) {
      boolean isTask = place.site().effect() == Effect.STARTS;
      boolean isExpected =
          thrown.isExpected()
              && machine.handlers.isUnderstood(stage)
              && (isTask
                  || !machine.obligations.areTracked(List.of(callback.self()), state)
                  || thrown.basis() == Failure.Basis.REQUEST
                  || (thrown.basis() == Failure.Basis.WRITTEN && isInTheSources(thrown)));
      state.fail(thrown, null);
      if (frame.isSource()
          && !state.isDone(machine.run.result)
          && machine.obligations.areTracked(List.of(callback.self()), state)) {
        state.gap =
            lost(
                place,
                isTask
                    ? "the task given to "
                        + place.name()
                        + " can throw before it completes the result"
                    : "the handler of "
                        + place.name()
                        + (failure == null
                            ? " can throw before it completes the result"
                            : ignoresError
                                ? " uses the value and ignores the error"
                                : " throws when the work has failed"));
        state.gapDoubts = Guesses.NONE;
      }
      return Exit.throwing(
          isExpected ? state : state.guessing(Assumption.UNLIKELY_FAILURE), thrown);
    } else if (!machine.obligations.isOpen(state)) {
      // A handler that has the result has seen the failure, whatever it has made of it.
      if (failure != null && machine.obligations.areTracked(List.of(callback.self()), state)) {
        state.gap = null;
      }
      return exit;
    }
    boolean seesBoth = callback.handler().trigger() == Handler.Trigger.OUTCOME;
    List<Variable> parameters = frame.body().parameters();
    boolean onlySeesFailure =
        seesBoth
            && parameters.size() == 2
            && !machine.scope.bodies().entryOf(frame.body()).needs(parameters.get(0));
    if (failure == null && onlySeesFailure && before != null && before.isInHandler()) {
      state.gap = before;
      state.gapDoubts = doubtsBefore;
      return exit;
    }
    boolean swallows =
        failure != null
            && !ignoresError
            && (before == null || !before.onFailure() || before.kind() == Defect.Kind.FAILURE_LOST)
            && ((place.site().effect() != Effect.RECOVERS
                    && place.site().effect() != Effect.HANDLES)
                || state.waiting.stream()
                    .noneMatch(later -> later.inputs().contains(stage.dependent())));
    boolean isExpectedToComplete =
        holds
            ? state.gap == null
            : swallows
                || (failure == null
                    && machine.obligations.areHeldBy(
                        stage.callbacks().stream().map(Continuation.Callback::self).toList(),
                        state));
    Span span = frame.code().span();
    if (isExpectedToComplete && span != null) {
      String name =
          frame.code() instanceof Method method
              ? method.toString()
              : failure != null
                  ? "the failure handler"
                  : holds ? "the handler" : "the success handler";
      state.gap =
          new Gap(
              Defect.Kind.LEFT_OPEN,
              name + " ends",
              CallingContext.of(place, frame).traceTo(span, "ends with the result open"),
              failure != null,
              null,
              true);
      state.gapDoubts = Guesses.NONE;
    }
    return exit;
  }

  /** What a library throws of its own accord is its last resort. */
  private static boolean isInTheSources(Failure thrown) {
    return thrown.trace().steps().stream()
        .allMatch(step -> step.code().owner().provenance() == Type.Provenance.SOURCE);
  }

  /** A timer, or unseen code that has the result, may yet answer. A lost failure stays lost. */
  void afterTask(State state) {
    Gap gap = state.gap;
    if (gap != null
        && gap.kind() == Defect.Kind.FAILURE_LOST
        && !state.isGivenUp
        && state.failure != null
        && state.tasks.stream().allMatch(task -> task.isLate() || task.isACallback())) {
      machine.run.observed.defect(gap, state.failure.trace(), state.guesses, state.gapDoubts);
    }
  }

  /** Nothing more can happen on the path. */
  void end(State state) {
    Observations observed = machine.run.observed;
    if (state.drop != null) {
      observed.drop(state.drop, state.guesses);
    }
    if (!machine.obligations.isOpen(state)) {
      return;
    }
    Frame root = machine.graph.root();
    Gap gap = state.gap;
    Span span = root.code().span();
    if (gap == null && span != null) {
      gap =
          new Gap(
              Defect.Kind.LEFT_OPEN,
              machine.entryPoint.name() + " ends",
              machine.run.root.traceTo(span, "ends with the result open"),
              false,
              null,
              false);
    }
    if (gap != null) {
      observed.defect(
          gap,
          state.failure == null ? Trace.EMPTY : state.failure.trace(),
          state.guesses,
          state.gapDoubts);
    }
  }

  private static Gap lost(Place place, String fact) {
    return new Gap(Defect.Kind.FAILURE_LOST, fact, place.trace(), true, null, true);
  }
}
