package dev.asynclint.analysis.exec;

import dev.asynclint.analysis.confidence.Assumption;
import dev.asynclint.analysis.symbolic.Term;
import dev.asynclint.catalogue.Effect;
import dev.asynclint.catalogue.Meaning;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The library calls that run their function before they return, as {@code forEach} does. */
final class InlineCalls {
  static final int MAX_ELEMENTS = 8;

  /** Of a collection whose size is not known. */
  private static final int GUESSED_ELEMENTS = 2;

  /** A path, and the values that the function has given on it so far. */
  private record Progress(State state, List<Term> values) {}

  private final Machine machine;

  InlineCalls(Machine machine) {
    this.machine = machine;
  }

  /** Null for any other call, and for one whose function is not worth running. */
  @Nullable List<Exit> run(Meaning meaning, Invocation call, State state) {
    Term subject = call.receiver();
    if (subject == null) {
      return null;
    }
    List<Continuation.Callback> functions = machine.handlers.givenTo(call, state);
    if (meaning == Meaning.GETS_FIRST_OR_THROWS) {
      return Exit.then(
          machine.unseen.require(
              machine.terms.not(machine.containers.isEmpty(subject, state)), call, subject, state),
          (way, unused) -> List.of(Exit.returning(way, machine.containers.present(subject, way))));
    } else if (functions.size()
            != call.arguments().size() - (meaning == Meaning.COMPUTES_IF_ABSENT ? 1 : 0)
        || functions.isEmpty()) {
      return withoutFunction(meaning, call, subject, state);
    }
    Continuation.Callback function = functions.get(0);
    if (!functions.stream().allMatch(each -> isAffordable(each, state))) {
      return withoutFunction(meaning, call, subject, state);
    }
    boolean isOptional = call.site().effect() == Effect.CALLS_MAYBE;
    return switch (meaning) {
      case COMPUTES_IF_ABSENT -> computeIfAbsent(call, subject, function, state);
      case IF_PRESENT, GETS_FIRST_OR_CALLS ->
          machine.decisions.fork(
              machine.containers.isEmpty(subject, state),
              state,
              (way, isEmpty) -> {
                if (isEmpty && (meaning == Meaning.GETS_FIRST_OR_CALLS || functions.size() > 1)) {
                  return apply(call, functions.get(functions.size() - 1), List.of(), way);
                } else if (!isEmpty && meaning == Meaning.IF_PRESENT) {
                  return apply(
                      call, function, List.of(machine.containers.present(subject, way)), way);
                }
                machine.obligations.skip(call, " does not run its function", way);
                return List.of(
                    Exit.returning(
                        way,
                        isEmpty
                            ? machine.terms.nothing()
                            : machine.containers.present(subject, way)));
              });
      case FOR_EACH, MAPS, FILTERS, ANY_MATCH, ALL_MATCH, NONE_MATCH ->
          isOptional
                  || meaning == Meaning.FOR_EACH
                  || matters(function, state)
                  || state.heap.knowsAllOf(subject)
              ? overElements(meaning, call, subject, function, state)
              : withoutFunction(meaning, call, subject, state);
      default -> null;
    };
  }

  /**
   * For a call of which only the effect is known. It gives the value unless the function's is
   * plain.
   */
  List<Exit> runAny(
      Invocation call, List<Continuation.Callback> functions, Term value, State state) {
    Effect effect = call.site().effect();
    if (functions.stream().noneMatch(function -> matters(function, state))) {
      machine.unseen.disturb(call.arguments(), call.place(), state);
      return List.of(Exit.returning(state, value));
    } else if (effect == Effect.LOADS && call.receiver() != null) {
      return load(call, call.receiver(), functions.get(0), state);
    }
    if (Handlers.iterates(call)) {
      return iterate(call, functions, value, state);
    }
    List<Exit> exits = new ArrayList<>();
    for (Continuation.Callback function : functions) {
      exits.addAll(
          Exit.then(
              apply(call, function, List.of(), state.copy()),
              (way, given) ->
                  List.of(
                      Exit.returning(
                          way,
                          ((effect == null || effect == Effect.CALLS) && !given.isNull())
                                  || way.promises.containsKey(given)
                              ? given
                              : value))));
    }
    if (effect != null
        && effect != Effect.CALLS
        && !(effect == Effect.CALLS_MAYBE && functions.size() > 1)) {
      machine.obligations.skip(
          call,
          effect == Effect.CALLS_MAYBE ? " does not run its function" : " has no elements",
          state);
      exits.add(
          Exit.returning(
              effect == Effect.CALLS_MAYBE ? state : state.guessing(Assumption.NO_ROUND), value));
    }
    return exits;
  }

  /** The first function gets each element, and any other is told of the end. */
  private List<Exit> iterate(
      Invocation call, List<Continuation.Callback> functions, Term value, State state) {
    List<Exit> once = apply(call, functions.get(0), List.of(), state.copy());
    List<Exit> exits =
        new ArrayList<>(
            Exit.then(
                once,
                (way, unused) ->
                    apply(
                        call.at(call.place().inRound(1)),
                        functions.get(0),
                        List.of(),
                        way.copy())));
    once.stream().filter(exit -> exit.thrown() == null).forEach(exits::add);
    exits.add(Exit.returning(state.guessing(Assumption.NO_ROUND_THOUGH_COUNTED), value));
    return Exit.then(
        exits,
        (way, unused) ->
            functions.size() == 1
                ? List.of(Exit.returning(way, value))
                : apply(call, functions.get(1), List.of(), way));
  }

  private boolean matters(Continuation.Callback function, State state) {
    return (machine.relevance.includes(function.handler().frame()) && isAffordable(function, state))
        || machine.obligations.areTracked(List.of(function.self()), state);
  }

  private boolean isAffordable(Continuation.Callback function, State state) {
    boolean isAffordable =
        machine.calls.affords(function.handler().frame())
            || machine.obligations.areTracked(List.of(function.self()), state);
    if (!isAffordable) {
      machine.run.observed.leaveOut();
      machine.run.observed.skipped.add(function.handler().frame().body());
    }
    return isAffordable;
  }

  private @Nullable List<Exit> withoutFunction(
      Meaning meaning, Invocation call, Term subject, State state) {
    boolean keepsSize = meaning == Meaning.MAPS && call.site().effect() != Effect.CALLS_MAYBE;
    if ((meaning != Meaning.MAPS && meaning != Meaning.FILTERS)
        || machine.obligations.areTracked(call.arguments(), state)) {
      return null;
    }
    machine.unseen.disturb(call.arguments(), call.place(), state);
    return List.of(
        Exit.returning(
            state,
            machine.containers.opaque(
                call,
                keepsSize ? machine.containers.sizeOf(subject, state) : null,
                List.of(subject),
                state)));
  }

  /** A cache can lose any entry, so whether it has one is never known. */
  private List<Exit> load(Invocation call, Term cache, Continuation.Callback loader, State state) {
    List<Term> key = call.arguments().subList(0, Math.min(1, call.arguments().size()));
    Term entry = machine.containers.lookUp(cache, key.isEmpty() ? cache : key.get(0), call, state);
    machine.unseen.change(cache, call.place(), List.of(), state);
    return machine.decisions.fork(
        machine.terms.isNull(entry),
        state,
        (way, isMiss) -> {
          if (isMiss) {
            return apply(call, loader, key, way);
          }
          machine.obligations.skip(call, " does not run its function", way);
          return List.of(Exit.returning(way, entry));
        });
  }

  private List<Exit> computeIfAbsent(
      Invocation call, Term map, Continuation.Callback function, State state) {
    Term key = call.arguments().get(0);
    Term found = machine.containers.lookUp(map, key, call, state);
    return machine.decisions.fork(
        machine.terms.isNull(found),
        state,
        (way, isAbsent) -> {
          if (!isAbsent) {
            machine.obligations.skip(call, " does not run its function", way);
            return List.of(Exit.returning(way, found));
          }
          return Exit.then(
              apply(call, function, List.of(key), way),
              (after, made) -> {
                machine.containers.put(map, key, made, call, after);
                return List.of(Exit.returning(after, made));
              });
        });
  }

  private List<Exit> overElements(
      Meaning meaning, Invocation call, Term source, Continuation.Callback function, State state) {
    boolean isOptional = call.site().effect() == Effect.CALLS_MAYBE;
    boolean isMatch =
        meaning == Meaning.ANY_MATCH
            || meaning == Meaning.ALL_MATCH
            || meaning == Meaning.NONE_MATCH;
    Term size = machine.containers.sizeOf(source, state);
    List<Exit> exits = new ArrayList<>();
    List<Progress> going = List.of(new Progress(state, List.of()));
    for (int round = 0; !going.isEmpty(); round++) {
      List<Progress> next = new ArrayList<>();
      Term index = machine.terms.constant(round);
      for (Progress path : going) {
        Term hasMore =
            isOptional && round > 0
                ? machine.terms.constant(false)
                : machine.terms.less(index, size);
        List<Decisions.Way> ways = machine.decisions.decide(hasMore, path.state());
        for (Decisions.Way way : ways) {
          State now = way.state();
          if (way.holds()
              && ways.size() > 1
              && round >= (machine.budget.coversDetail() ? GUESSED_ELEMENTS : 1)) {
            machine.run.observed.leaveOut();
          } else if (!way.holds() || round == MAX_ELEMENTS) {
            if (way.holds()) {
              now.guessing(Assumption.UNCOUNTED_ROUNDS);
            } else if (ways.size() > 1 && !isOptional) {
              machine.decisions.endLoop(hasMore, now, round);
            }
            if (round == 0) {
              machine.obligations.skip(
                  call, isOptional ? " does not run its function" : " has no elements", now);
            } else if (now.gap != null && !isOptional) {
              now.gapDoubts = now.gapDoubts.and(Assumption.NO_MATCH);
            }
            exits.add(
                Exit.returning(
                    now,
                    isMatch
                        ? machine.terms.constant(meaning != Meaning.ANY_MATCH)
                        : meaning == Meaning.FOR_EACH
                            ? machine.terms.nothing()
                            : machine.containers.of(
                                machine.allocate(call.place()), path.values(), now)));
          } else {
            Term element =
                isOptional
                    ? machine.containers.present(source, now)
                    : machine.containers.element(source, index, now);
            if (round > 0
                && (meaning == Meaning.MAPS || meaning == Meaning.FILTERS)
                && machine.obligations.areTracked(List.of(function.self()), now)) {
              now.guessing(Assumption.LAZY_STREAM);
            }
            for (Exit exit :
                apply(
                    call.at(call.place().inRound(round)).pinning(path.values()),
                    function,
                    List.of(element),
                    now)) {
              if (exit.thrown() != null) {
                exits.add(exit);
              } else {
                take(meaning, isOptional, element, exit, path.values(), next, exits);
              }
            }
          }
        }
      }
      going = fewer(next, call);
    }
    return exits;
  }

  /** Adds the path to those that go on, or to the exits where a match is decided. */
  private void take(
      Meaning meaning,
      boolean isOptional,
      Term element,
      Exit exit,
      List<Term> before,
      List<Progress> next,
      List<Exit> exits) {
    if (meaning == Meaning.FOR_EACH) {
      next.add(new Progress(exit.state(), before));
      return;
    }
    Term keeps =
        meaning != Meaning.MAPS
            ? exit.value()
            : isOptional
                ? machine.terms.not(machine.terms.isNull(exit.value()))
                : machine.terms.constant(true);
    for (Decisions.Way way : machine.decisions.decide(keeps, exit.state())) {
      if (meaning == Meaning.MAPS || meaning == Meaning.FILTERS) {
        next.add(
            new Progress(
                way.state(),
                way.holds()
                    ? Stream.concat(
                            before.stream(),
                            Stream.of(meaning == Meaning.MAPS ? exit.value() : element))
                        .toList()
                    : before));
      } else if (way.holds() == (meaning == Meaning.ALL_MATCH)) {
        next.add(new Progress(way.state(), before));
      } else {
        exits.add(
            Exit.returning(way.state(), machine.terms.constant(meaning == Meaning.ANY_MATCH)));
      }
    }
  }

  private List<Progress> fewer(List<Progress> paths, Invocation call) {
    List<Progress> merged = new ArrayList<>();
    paths.stream()
        .collect(
            Collectors.groupingBy(
                Progress::values,
                LinkedHashMap::new,
                Collectors.mapping(Progress::state, Collectors.toList())))
        .forEach(
            (values, states) ->
                machine
                    .merger
                    .states(states, call.pinning(values), call.place())
                    .forEach(state -> merged.add(new Progress(state, values))));
    return merged;
  }

  private List<Exit> apply(
      Invocation call, Continuation.Callback function, List<Term> arguments, State state) {
    return machine.calls.enter(
        call,
        function.handler().frame(),
        function.self(),
        arguments,
        call.caller().handling(),
        state);
  }
}
