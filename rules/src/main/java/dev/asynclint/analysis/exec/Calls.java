package dev.asynclint.analysis.exec;

import dev.asynclint.analysis.confidence.Assumption;
import dev.asynclint.analysis.function.AsyncFunctions;
import dev.asynclint.analysis.symbolic.Term;
import dev.asynclint.analysis.value.Callees;
import dev.asynclint.analysis.value.Frame;
import dev.asynclint.analysis.value.Scope;
import dev.asynclint.analysis.value.Value;
import dev.asynclint.catalogue.Effect;
import dev.asynclint.catalogue.Meaning;
import dev.asynclint.model.Call;
import dev.asynclint.model.Code;
import dev.asynclint.model.Expr;
import dev.asynclint.model.Method;
import dev.asynclint.model.Type;
import dev.asynclint.model.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the code that a call runs on this path, and enters it or has it modelled. */
final class Calls {
  /**
   * A retry is run this often as it is written, and once more with its counter standing for any.
   */
  private static final int EXACT_RETRIES = 3;

  private static final int MAX_DEPTH = 5_000;

  /** Of one frame that holds the result, once the budget for waits is spent. */
  private static final int MAX_ENTRIES = 50;

  private final Machine machine;

  Calls(Machine machine) {
    this.machine = machine;
  }

  /** Whether there is budget to run code that does not hold the result. */
  boolean affords(Frame frame) {
    return machine.budget.coversDetail()
        || (machine.relevance.includes(frame)
            && machine.budget.coversWaits()
            && !machine.run.entries.containsKey(frame));
  }

  int maxRetries() {
    return machine.budget.coversDetail() ? EXACT_RETRIES + 1 : 0;
  }

  /** The captures are what a new object of an inner class takes with it. */
  List<Exit> invoke(Invocation call, Map<Object, Term> captures, State state) {
    machine.run.observed.reach(call.call());
    state.history = state.history.then(new History.Event(call.call(), state.guesses));
    Term receiver = call.receiver();
    if (receiver != null && state.facts.simplest(receiver).isNull()) {
      return List.of(
          machine.unseen.nullPointer(
              receiver,
              call.call().receiver() instanceof Expr.Local local ? local.variable() : null,
              call.call().span(),
              state,
              call.caller()));
    } else if (call.call().dispatch() == Call.Dispatch.NEW
        && !call.site().targets().frames().isEmpty()) {
      Term object = machine.allocate(call.place());
      state.heap.replace(object, captures);
      return Exit.then(
          follow(
              call.pinning(List.of(object)), call.site().targets().frames().get(0), object, state),
          (after, unused) -> List.of(Exit.returning(after, object)));
    }
    Callees.Targets targets = targetsOf(call);
    List<Exit> exits = new ArrayList<>();
    if (targets.frames().size() > 1
        && targets.frames().stream().noneMatch(machine.relevance::includes)
        && !machine.obligations.areTracked(call.operands(), state)) {
      return machine.unseen.call(call, state);
    }
    int ways = targets.frames().size() + (targets.unseen() ? 1 : 0);
    for (Frame target : targets.frames()) {
      State entering = ways == 1 ? state : state.copy();
      exits.addAll(
          follow(
              call,
              target,
              receiver,
              targets.guessed() ? entering.guessing(Assumption.IMPLEMENTATION) : entering));
    }
    if (targets.unseen()) {
      exits.addAll(
          inLibrary(call, targets.guessed() ? state.guessing(Assumption.IMPLEMENTATION) : state));
    }
    return exits;
  }

  private List<Exit> inLibrary(Invocation call, State state) {
    Activation.Handling handling = call.caller().handling();
    Failure failure = state.failure;
    boolean isForEveryRecord =
        handling != null
            && handling.seesBothOutcomes()
            && !call.isConditional()
            && failure != null
            && call.site().effect() != Effect.COMPLETES
            && call.arguments().stream().noneMatch(given -> given.any(failure.exception()::equals));
    boolean hadTold = state.hasTold;
    Drop drop = state.drop;
    List<Exit> exits = model(call, state);
    for (Exit exit : isForEveryRecord ? exits : List.<Exit>of()) {
      // What is done for every record tells nobody of a failure.
      exit.state().hasTold = hadTold;
      exit.state().drop = drop;
    }
    return exits;
  }

  private List<Exit> model(Invocation call, State state) {
    List<Exit> exits = machine.futureCalls.run(call, state);
    Meaning meaning = machine.scope.meaning(call.call());
    if (exits == null && meaning != null && !machine.relevance.isRequest(call.site())) {
      exits = machine.valueCalls.run(meaning, call, state);
      exits = exits != null ? exits : machine.containers.run(meaning, call, state);
      exits = exits != null ? exits : machine.inlineCalls.run(meaning, call, state);
    }
    return exits != null ? exits : machine.unseen.call(call, state);
  }

  /** What the path knows of the receiver narrows what the call graph says. */
  private Callees.Targets targetsOf(Invocation call) {
    Callees.Targets all = call.site().targets();
    Term receiver = call.receiver();
    if (receiver == null || call.call().dispatch() != Call.Dispatch.VIRTUAL) {
      return all;
    } else if (receiver.equals(machine.run.result)) {
      return new Callees.Targets(List.of(), true, false);
    }
    Value origin = receiver.origin();
    if (origin == null || !receiver.is(Term.Trait.ALLOCATED) || receiver.exactType() == null) {
      return all;
    }
    Method method = Scope.dispatch(receiver.exactType(), call.call().method());
    Code code =
        origin instanceof Value.Lambda lambda && method.is(Method.Trait.ABSTRACT)
            ? lambda.closure()
            : method;
    List<Frame> known =
        all.frames().stream().filter(frame -> frame.code() == code).limit(1).toList();
    if (known.isEmpty()
        && (code.body() == null
            || code.owner().provenance() != Type.Provenance.SOURCE
            || (code instanceof Method other && AsyncFunctions.isEntryPoint(other)))) {
      return new Callees.Targets(List.of(), true, false);
    }
    return new Callees.Targets(
        known.isEmpty()
            ? List.of(machine.sites.values().frames().of(code, origin, List.of()))
            : known,
        false,
        false);
  }

  private List<Exit> follow(Invocation call, Frame target, @Nullable Term self, State state) {
    List<Term> given =
        self == null
            ? call.arguments()
            : Stream.concat(Stream.of(self), call.arguments().stream()).toList();
    boolean isTracked = machine.obligations.areTracked(given, state);
    List<CallingContext> chain = call.place().context().chain().toList();
    long retries =
        chain.stream().filter(context -> context.frame().code() == target.code()).count();
    boolean isRelevant = machine.relevance.includes(target);
    boolean isAffordable =
        chain.size() < MAX_DEPTH
            && (isTracked
                ? retries <= maxRetries()
                    && (machine.budget.coversWaits()
                        || machine.run.entries.getOrDefault(target, 0) < MAX_ENTRIES)
                : retries == 0 && affords(target));
    if (!isAffordable || (target.isInStrangersJar() && !isRelevant)) {
      if (isRelevant || isTracked) {
        machine.run.observed.leaveOut();
      }
      if (isRelevant && !isAffordable) {
        machine.run.observed.skipped.add(target.body());
      }
      if (self != null && call.call().method().isConstructor()) {
        machine.unseen.disturb(List.of(self), call.place(), state);
      }
      List<Exit> exits = machine.unseen.call(call, state);
      return target.isSource() && !isTracked
          ? Exit.then(
              exits,
              (after, value) ->
                  List.of(
                      Exit.returning(
                          after,
                          machine.terms.apply(
                              target.code(), List.of(value), value.origin(), Term.Trait.BLURRED))))
          : exits;
    }
    List<Term> arguments = packed(call, target, state);
    if (retries == EXACT_RETRIES) {
      arguments = widened(arguments, call, target, state);
    }
    if (target.isSource()) {
      List<Exit> exits = enter(call, target, self, arguments, call.caller().handling(), state);
      exits.stream()
          .filter(exit -> exit.thrown() == null)
          .forEach(exit -> machine.obligations.leaveHook(call, target, exit.state()));
      return exits;
    }
    // A class file is only sketched: its exceptions, and the constants that it returns, may be
    // wrong.
    machine.obligations.escape(given, state);
    boolean isSketchy =
        target.isInStrangersJar()
            || machine.scope.definitions(target.body()).returned().stream()
                .anyMatch(Expr.Literal.class::isInstance);
    Term opaque = machine.unseen.query(call, state);
    List<Exit> exits = new ArrayList<>(machine.unseen.exceptions(call, state));
    for (Exit exit : enter(call, target, self, arguments, call.caller().handling(), state)) {
      if (exit.thrown() == null) {
        exits.add(isSketchy ? Exit.returning(exit.state(), opaque) : exit);
      } else if (!call.isCaught()) {
        exits.add(Exit.throwing(exit.state(), exit.thrown().unexpected()));
      }
    }
    return exits;
  }

  /** Runs a body with its parameters bound, and comes back to the variables of the state. */
  List<Exit> enter(
      Invocation call,
      Frame target,
      @Nullable Term self,
      List<Term> arguments,
      Activation.@Nullable Handling handling,
      State state) {
    boolean isInline = Objects.equals(handling, call.caller().handling());
    return enter(
        call.place(), call, target, self, arguments, handling, isInline && call.isCaught(), state);
  }

  /** The running call is null for a task, which nothing waits for. */
  List<Exit> enter(
      Place place,
      @Nullable Invocation running,
      Frame target,
      @Nullable Term self,
      List<Term> arguments,
      Activation.@Nullable Handling handling,
      boolean isCaught,
      State state) {
    Map<Variable, Term> outer = state.locals;
    CallingContext context = CallingContext.of(place, target);
    state.locals = bind(target, self, arguments, context, state);
    machine.run.argumentsOf.put(context, arguments);
    machine.run.entries.merge(target, 1, Integer::sum);
    List<Term> pinned = new ArrayList<>(outer.values());
    Stream.ofNullable(running).forEach(call -> pinned.addAll(call.pinned()));
    Activation activation =
        new Activation(
            context,
            running == null ? null : running.caller(),
            new Garbage.Roots(pinned, state.heap.copy()),
            machine.obligations.areHeldBy(state.locals.values(), state),
            isCaught,
            running != null
                && Objects.equals(handling, running.caller().handling())
                && running.isConditional(),
            handling);
    List<Exit> exits = machine.interpreter.run(activation, state);
    exits.forEach(exit -> exit.state().locals = new HashMap<>(outer));
    return exits;
  }

  Map<Variable, Term> bind(
      Frame target,
      @Nullable Term self,
      List<Term> arguments,
      CallingContext context,
      State state) {
    Map<Variable, Term> locals = new HashMap<>();
    if (self != null) {
      state
          .heap
          .slotsOf(self)
          .forEach(
              (slot, value) -> {
                if (slot instanceof Variable captured) {
                  locals.put(captured, value);
                }
              });
      if (target.code() instanceof Method) {
        locals.put(machine.scope.bodies().thisOf(target.code().owner()), self);
      }
    }
    List<Variable> parameters = target.body().parameters();
    for (int i = 0; i < parameters.size(); i++) {
      Variable parameter = parameters.get(i);
      locals.put(
          parameter,
          machine.instructions.declare(
              i < arguments.size()
                  ? arguments.get(i)
                  : machine.terms.symbol(
                      List.of(context, parameter), null, Term.Trait.OF_THE_RECORD),
              parameter));
    }
    return locals;
  }

  /** Variable arguments reach their parameter as an array. */
  private List<Term> packed(Invocation call, Frame target, State state) {
    List<Variable> parameters = target.body().parameters();
    List<Term> given = call.arguments();
    int last = parameters.size() - 1;
    if (last < 0 || given.size() < last || !parameters.get(last).type().name().endsWith("[]")) {
      return given;
    }
    if (given.size() == parameters.size()) {
      Type declared = machine.declaredTypes.get(given.get(last));
      boolean isElement =
          declared != null
              ? !declared.name().endsWith("[]")
              : given.get(last).constant() != null || given.get(last).exactType() != null;
      if (!isElement) {
        return given;
      }
    }
    List<Term> arguments = new ArrayList<>(given.subList(0, last));
    arguments.add(
        machine.containers.of(
            machine.terms.object(List.of(call.place(), parameters.get(last)), null),
            given.subList(last, given.size()),
            state));
    return arguments;
  }

  /** Each number that has moved since the last retry stands for all further on. */
  private List<Term> widened(List<Term> arguments, Invocation call, Frame target, State state) {
    machine.run.observed.leaveOut();
    List<Term> before =
        call.place()
            .context()
            .chain()
            .filter(context -> context.frame().code() == target.code())
            .findFirst()
            .map(machine.run.argumentsOf::get)
            .orElse(arguments);
    List<Term> widened = new ArrayList<>(arguments);
    for (int i = 0; i < Math.min(before.size(), arguments.size()); i++) {
      if (arguments.get(i).constant() instanceof Long now
          && before.get(i).constant() instanceof Long then
          && !now.equals(then)) {
        widened.set(
            i,
            machine.decisions.beyond(
                arguments.get(i), now > then, List.of(call.place(), i), state));
      }
    }
    return widened;
  }
}
