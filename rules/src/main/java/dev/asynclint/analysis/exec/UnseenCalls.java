package dev.asynclint.analysis.exec;

import dev.asynclint.analysis.confidence.Assumption;
import dev.asynclint.analysis.graph.Site;
import dev.asynclint.analysis.ir.Bodies;
import dev.asynclint.analysis.symbolic.Heap;
import dev.asynclint.analysis.symbolic.Term;
import dev.asynclint.analysis.trace.Trace;
import dev.asynclint.analysis.value.Frame;
import dev.asynclint.analysis.value.Value;
import dev.asynclint.catalogue.Effect;
import dev.asynclint.catalogue.Meaning;
import dev.asynclint.model.Call;
import dev.asynclint.model.Field;
import dev.asynclint.model.Method;
import dev.asynclint.model.Names;
import dev.asynclint.model.Span;
import dev.asynclint.model.Stmt;
import dev.asynclint.model.Type;
import dev.asynclint.model.Variable;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What is taken to hold of a call whose code is not run: what it returns, changes and throws. */
final class UnseenCalls {
  /**
   * The head of an unseen call's value. Asked the same of the same objects, it answers the same.
   *
   * @param isCount whether it gives a number or a boolean as {@code size} does
   */
  record Query(String method, boolean isStatic, boolean isCount) {}

  private static final Set<Effect> CANNOT_THROW =
      EnumSet.of(
          Effect.HARMLESS,
          Effect.RETURNS,
          Effect.COMPLETES,
          Effect.FAILS,
          Effect.READY,
          Effect.FAILED,
          Effect.ADAPTS,
          Effect.AWAITS_ALL,
          Effect.WRAPS,
          Effect.TESTS_DONE,
          Effect.MAKES_DIRECT_EXECUTOR);

  /** These say "this cannot happen", and are no outcome of a request. */
  private static final Set<String> ASSERTIONS =
      Set.of("java.lang.AssertionError", "java.lang.UnsupportedOperationException");

  private static final Pattern RETHROWS =
      Pattern.compile(
          "propagate|(?!.*(If|Or|On|No|Not|Without|Unless|When)([A-Z]|$))(throw|rethrow|.*Throw|.*Rethrow)([A-Z].*)?");

  private final Machine machine;

  UnseenCalls(Machine machine) {
    this.machine = machine;
  }

  List<Exit> call(Invocation call, State state) {
    Effect effect = call.site().effect();
    if (effect == Effect.THROWS || (effect == null && saysThatItThrows(call))) {
      return List.of(Exit.throwing(state, failure(call.place(), null, Failure.Basis.WRITTEN)));
    } else if (effect == Effect.REQUIRES && !call.arguments().isEmpty()) {
      return require(call.arguments().get(0), call, machine.terms.nothing(), state);
    }
    List<Exit> exits = new ArrayList<>(exceptions(call, state));
    Term value = valueOf(call, state);
    if (effect == null && call.place().name().matches("cancel|abort")) {
      machine.run.observed.endARequest();
    }
    if (tells(call)) {
      state.tell();
    }
    if (effect == Effect.WRAPS) {
      call.arguments().forEach(wrapped -> state.heap.write(value, new Heap.Held(wrapped), wrapped));
    } else if (effect != Effect.HARMLESS) {
      state.mayHaveWaited |= effect == null ? call.isDiscarded() : effect.waits();
      List<Continuation.Callback> callbacks = machine.handlers.givenTo(call, state);
      leaveTo(call, callbacks, state);
      if (!callbacks.isEmpty()) {
        exits.addAll(
            machine.handlers.runAtOnce(call, callbacks)
                ? machine.inlineCalls.runAny(call, callbacks, value, state)
                : machine.futureCalls.callBack(call, callbacks, value, state));
        return exits;
      }
    }
    exits.add(Exit.returning(state, value));
    return exits;
  }

  /**
   * A static method that cannot be seen, is given something, and has a name like {@code rethrow}.
   */
  private static boolean saysThatItThrows(Invocation call) {
    return call.receiver() == null
        && call.site().targets().frames().isEmpty()
        && call.isDiscarded()
        && !call.arguments().isEmpty()
        && RETHROWS.matcher(call.call().method().name()).matches();
  }

  /** Returns the value if the condition holds, and else throws. */
  List<Exit> require(Term condition, Invocation call, Term value, State state) {
    boolean surelyFails = state.facts.assuming(condition, true) == null;
    return machine.decisions.fork(
        condition,
        state,
        (way, holds) ->
            List.of(
                holds
                    ? Exit.returning(way, value)
                    : Exit.throwing(
                        way,
                        failure(
                            call.place(),
                            null,
                            surelyFails ? Failure.Basis.WRITTEN : Failure.Basis.POSSIBLE))));
  }

  /** The exceptions that somebody can see: a catch clause, or the future of a task. */
  List<Exit> exceptions(Invocation call, State state) {
    boolean isCaught = call.isCaught();
    if ((!isCaught && call.caller().handling() == null)
        || call.site().isStage()
        || CANNOT_THROW.contains(call.site().effect())) {
      return List.of();
    }
    boolean isRequest = machine.relevance.isRequest(call.site());
    List<Exit> exits = new ArrayList<>();
    boolean isDeclared = false;
    for (Type declared : call.call().method().thrownTypes()) {
      boolean isInterruption = declared.isA(Names.INTERRUPTED);
      boolean isExpected =
          !declared.isA(Names.RUNTIME_EXCEPTION)
              && !isInterruption
              && !declared.isPartlyUnknown()
              && call.site().targets().frames().stream().noneMatch(Frame::isSource);
      isDeclared |= isExpected;
      if (isCaught || isExpected) {
        State throwing =
            isInterruption
                ? state.copy().guessing(Assumption.INTERRUPTION)
                : declared.isPartlyUnknown()
                    ? state.copy().guessing(Assumption.UNRESOLVED_THROW)
                    : state.copy();
        exits.add(
            Exit.throwing(
                throwing,
                failure(
                    call.place(),
                    declared,
                    !isExpected
                        ? Failure.Basis.POSSIBLE
                        : isRequest ? Failure.Basis.REQUEST : Failure.Basis.DECLARED)));
      }
    }
    if (isCaught || (isRequest && !isDeclared)) {
      exits.add(
          Exit.throwing(
              state.copy(),
              failure(
                  call.place(),
                  null,
                  isRequest && !isDeclared ? Failure.Basis.REQUEST : Failure.Basis.POSSIBLE)));
    }
    return exits;
  }

  Failure failure(Place place, @Nullable Type type, Failure.Basis basis) {
    return new Failure(
        machine.fresh(
            place,
            Machine.Role.EXCEPTION,
            List.of(),
            Term.Trait.NEVER_NULL,
            Term.Trait.OF_THE_RECORD),
        type,
        basis,
        place.trace());
  }

  /** That of a throw statement; without one, what a finally block has interrupted. */
  Failure written(
      Stmt.@Nullable Throw statement, Term exception, State state, Activation activation) {
    if (state.failure != null
        && (statement == null || state.failure.exception().equals(exception))) {
      state.hasTold |= statement != null;
      return state.failure;
    } else if (statement == null) {
      return new Failure(exception, null, Failure.Basis.POSSIBLE, Trace.EMPTY);
    }
    state.tell();
    Type type = Objects.requireNonNullElse(exception.exactType(), statement.type());
    return new Failure(
        exception,
        type,
        ASSERTIONS.contains(type.name()) ? Failure.Basis.POSSIBLE : Failure.Basis.WRITTEN,
        activation.context().traceTo(statement.span(), "throws " + type.simpleName()));
  }

  /** It is expected where the null stands for a failure. */
  Exit nullPointer(
      Term value,
      @Nullable Variable variable,
      @Nullable Span span,
      State state,
      Activation activation) {
    Span where = span != null ? span : activation.frame().code().span();
    String name =
        variable == null || Bodies.isTemporary(variable) ? "the value" : "`" + variable + "`";
    Trace trace =
        where == null
            ? Trace.EMPTY
            : activation
                .context()
                .traceTo(where, "uses " + name + ", which is null after a failure");
    Term exception =
        machine.terms.symbol(
            List.of(activation.context(), value),
            null,
            Term.Trait.NEVER_NULL,
            Term.Trait.OF_THE_RECORD);
    return Exit.throwing(
        state,
        new Failure(
            exception,
            null,
            state.failure != null && !isAProperty(value) && activation.frame().isSource()
                ? Failure.Basis.WRITTEN
                : Failure.Basis.POSSIBLE,
            trace));
  }

  /** That a getter's value is tested somewhere is no sign that it is ever null. */
  static boolean isAProperty(Term value) {
    return value.head() instanceof Query || value.head() instanceof Field;
  }

  /** Unseen code may have changed the objects of this record that the values lead to. */
  void disturb(List<Term> values, Place place, State state) {
    for (Term reached : state.heap.reachableFrom(values)) {
      if (state.heap.knowsAllOf(reached)
          && !(reached.origin() instanceof Value.Lambda)
          && !state.promises.containsKey(reached)) {
        change(reached, place, List.of(), state);
      }
    }
  }

  /** The object now holds something else, which may come from the sources. */
  void change(Term object, Place place, List<Term> sources, State state) {
    Map<Object, Term> kept = new LinkedHashMap<>(state.heap.slotsOf(object));
    kept.keySet()
        .removeIf(
            slot ->
                !(slot instanceof Variable
                    || (slot instanceof Field field
                        && (field.isFinal() || object.equals(machine.function)))));
    state.heap.forget(
        object,
        object.is(Term.Trait.SHARED)
            ? machine.fresh(place, Machine.Role.VERSION, List.of(), Term.Trait.VARYING)
            : machine.fresh(place, Machine.Role.VERSION, sources, Term.Trait.OF_THE_RECORD));
    kept.forEach((slot, value) -> state.heap.write(object, slot, value));
  }

  Term query(Invocation call, State state, Term.Trait... traits) {
    List<Term> operands = new ArrayList<>();
    for (Term operand : call.operands()) {
      operands.addAll(state.heap.withVersion(operand));
      if (operand.is(Term.Trait.ALLOCATED)) {
        operands.addAll(state.heap.slotsOf(operand).values());
      }
    }
    Method method = call.call().method();
    boolean isCount =
        Names.isPlainValue(method.returnType()) && method.returnType().packageName().isEmpty();
    return machine.terms.apply(
        new Query(
            call.receiver() == null ? method.toString() : method.name(),
            call.receiver() == null,
            isCount),
        operands,
        call.site().returned(),
        traits);
  }

  private Term valueOf(Invocation call, State state) {
    Site site = call.site();
    if (site.effect() == Effect.WRAPS) {
      return machine.allocate(call.place());
    } else if (call.call().dispatch() == Call.Dispatch.NEW) {
      Term object = machine.allocate(call.place());
      change(object, call.place(), call.arguments(), state);
      return object;
    }
    boolean isAsked =
        machine.relevance.isRequest(site)
            || Names.isFuture(call.call().method().returnType())
            || !site.handlers().isEmpty();
    if (isAsked) {
      return machine.fresh(
          call.place(), Machine.Role.VALUE, call.arguments(), Term.Trait.OF_THE_RECORD);
    }
    // In a loop, the same question may be a cursor's.
    return call.block().surroundings().loops().isEmpty()
            || !call.arguments().isEmpty()
            || !(Names.isFlag(call.call().method().returnType())
                || call.call().method().returnType().isPartlyUnknown())
            || call.receiver() == null
            || isOfThisRound(call.receiver())
        ? query(call, state)
        : machine.fresh(call.place(), Machine.Role.VALUE, call.operands());
  }

  private static boolean isOfThisRound(Term receiver) {
    return receiver.any(part -> part.head() == Heap.Index.class);
  }

  /** Gives the operands away, apart from the callbacks, which are followed. */
  private void leaveTo(Invocation call, List<Continuation.Callback> callbacks, State state) {
    List<Term> given = new ArrayList<>();
    Term receiver = call.receiver();
    for (Term operand : call.arguments()) {
      Set<Term> parts = state.heap.reachableFrom(List.of(operand));
      if (callbacks.stream().noneMatch(callback -> parts.contains(callback.self()))) {
        given.add(operand);
      }
    }
    boolean isMisspelt = !call.call().method().owner().methods().contains(call.call().method());
    if (receiver != null
        && !call.call().method().isConstructor()
        && (isMisspelt || !receiver.equals(machine.run.result))) {
      given.add(receiver);
    }
    machine.obligations.escape(given, state);
    // A call that is made for its value only reads.
    if (call.isDiscarded()
        || !call.site().targets().frames().isEmpty()
        || given.stream().anyMatch(each -> each.origin() instanceof Value.Lambda)) {
      disturb(given, call.place(), state);
    }
    if (receiver != null
        && call.isDiscarded()
        && call.site().effect() != Effect.BLOCKS
        && !receiver.isConstant()
        && !receiver.equals(machine.function)
        && !state.promises.containsKey(receiver)
        && !call.call().method().isConstructor()
        && callbacks.isEmpty()) {
      change(receiver, call.place(), call.arguments(), state);
    }
  }

  /** Whether the call may log, count or forward something. */
  private boolean tells(Invocation call) {
    return call.isDiscarded()
        && !call.call().method().isConstructor()
        && machine.scope.meaning(call.call()) != Meaning.TIDIES;
  }
}
