package dev.asynclint.analysis.exec;

import dev.asynclint.analysis.symbolic.Facts;
import dev.asynclint.analysis.symbolic.Term;
import dev.asynclint.model.NamedType;
import dev.asynclint.model.Names;
import dev.asynclint.model.Variable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Keeps the paths few: it merges those that differ in nothing that matters, and then others. */
final class Merger {
  private static final int MAX_STATES = 24;

  /** Of a helper that has nothing to do with the result. */
  private static final int MAX_PLAIN_STATES = 6;

  /** Of paths that differ in their futures, which no merge can join. */
  private static final int MAX_TYPESTATES = 100;

  private static final Variable RETURNED = new Variable("", new NamedType(Names.OBJECT));

  private final Machine machine;

  Merger(Machine machine) {
    this.machine = machine;
  }

  /** The identity tells the values that a merge makes here from those made elsewhere. */
  List<State> states(List<State> states, Activation activation, Object identity) {
    return merge(
        states,
        activation,
        List.of(activation.context(), identity),
        activation.holds() || (activation.caller() == null && machine.owesAResult())
            ? MAX_STATES
            : MAX_PLAIN_STATES);
  }

  /** Between two tasks, where no code is running unless it waits. */
  List<State> states(List<State> states, @Nullable Invocation waiter, Object identity) {
    Activation caller = waiter == null ? null : waiter.caller();
    return merge(
        states,
        waiter == null || caller == null
            ? null
            : new Activation(
                caller.context(),
                caller,
                new Garbage.Roots(waiter.pinned(), null),
                false,
                false,
                false,
                null),
        identity,
        MAX_STATES);
  }

  List<Exit> exits(List<Exit> exits, Activation activation) {
    if (exits.size() < 2) {
      return exits;
    }
    Map<List<Object>, List<Exit>> byKind = new LinkedHashMap<>();
    for (Exit exit : exits) {
      exit.state().locals =
          new HashMap<>(exit.thrown() == null ? Map.of(RETURNED, exit.value()) : Map.of());
      Failure thrown = exit.thrown();
      byKind
          .computeIfAbsent(
              thrown != null
                  ? Arrays.asList(thrown.type(), thrown.basis())
                  : exit.value().isNull() || exit.value().constant() instanceof Boolean
                      ? List.of(exit.value())
                      : List.of(),
              unused -> new ArrayList<>())
          .add(exit);
    }
    List<Exit> merged = new ArrayList<>();
    byKind.forEach(
        (kind, alike) -> {
          Failure thrown = alike.get(0).thrown();
          for (State state :
              merge(
                  alike.stream().map(Exit::state).toList(),
                  activation,
                  List.of(activation.context(), kind),
                  activation.holds() ? MAX_STATES : MAX_PLAIN_STATES)) {
            merged.add(
                thrown == null
                    ? Exit.returning(state, Objects.requireNonNull(state.locals.get(RETURNED)))
                    : Exit.throwing(state, thrown));
          }
        });
    return merged;
  }

  private List<State> merge(
      List<State> states, @Nullable Activation activation, Object identity, int wanted) {
    if (states.size() < 2) {
      return states;
    }
    int limit = machine.budget.coversDetail() ? wanted : wanted / 4;
    List<State> merged = new ArrayList<>();
    for (List<State> near :
        group(
            states, state -> Arrays.asList(state.locals, state.gap, state.waiting, state.clause))) {
      if (near.size() > 1 || states.size() > limit) {
        near.forEach(state -> machine.garbage.collect(state, activation));
      }
      for (List<State> alike :
          near.size() == 1
              ? List.of(near)
              : group(near, state -> List.of(state.typestate(), state.heap, knownCounts(state)))) {
        merged.addAll(withoutLoss(alike));
      }
    }
    if (merged.size() > limit) {
      merged =
          blur(
              merged,
              state -> List.of(state.typestate(), flagsOf(state), sharedPartOf(state)),
              identity);
    }
    if (merged.size() > limit) {
      merged = blur(merged, State::typestate, identity);
    }
    int typestates =
        machine.budget.coversDetail()
            ? MAX_TYPESTATES
            : machine.budget.coversWaits() ? wanted : limit;
    if (merged.size() > typestates) {
      // Of the paths with one gap, those on which many requests fail at once say the least.
      machine.run.observed.leaveOut();
      merged.sort(
          Comparator.comparing(
              state ->
                  state.promises.values().stream()
                      .filter(promise -> promise.failure() != null)
                      .count()));
      Map<Object, Integer> counts = new HashMap<>();
      Map<State, Integer> ranks = new HashMap<>();
      merged.forEach(
          state ->
              ranks.put(
                  state,
                  counts.merge(
                      Arrays.asList(
                          state.gap == null ? null : state.gap.fact(),
                          state.gap == null ? null : state.gap.statement(),
                          state.waiting.size(),
                          state.isDone(machine.run.result)),
                      1,
                      Integer::sum)));
      merged.sort(Comparator.comparing(ranks::get));
      return merged.subList(0, Math.min(MAX_TYPESTATES, Math.max(typestates, counts.size())));
    }
    return merged;
  }

  private static Collection<List<State>> group(List<State> states, Function<State, Object> key) {
    return states.stream()
        .collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()))
        .values();
  }

  private static List<State> withoutLoss(List<State> alike) {
    List<State> kept = new ArrayList<>();
    for (State state : alike) {
      for (int i = kept.size() - 1; i >= 0; i--) {
        Facts either = state.facts.exactlyOr(kept.get(i).facts);
        if (either != null) {
          state.facts = either;
          state.absorb(kept.remove(i));
          i = kept.size();
        }
      }
      kept.add(state);
    }
    return kept;
  }

  /** A path on which a counter has one value stays apart, since the next record depends on that. */
  private static Object knownCounts(State state) {
    return state.facts.subjects().stream()
        .filter(
            term ->
                term.is(Term.Trait.SHARED)
                    && !term.is(Term.Trait.OF_THE_RECORD)
                    && state.facts.simplest(term).constant() instanceof Long)
        .collect(Collectors.toSet());
  }

  private static Object flagsOf(State state) {
    return state.locals.entrySet().stream()
        .filter(
            local ->
                local.getValue().isNull()
                    || local.getValue().constant() instanceof Boolean
                    || local.getValue().is(Term.Trait.ALLOCATED))
        .collect(Collectors.toSet());
  }

  static Map<Term, Map<Object, Term>> sharedPartOf(State state) {
    Map<Term, Map<Object, Term>> shared = new LinkedHashMap<>();
    state.heap.objects().stream()
        .filter(object -> object.is(Term.Trait.SHARED))
        .forEach(object -> shared.put(object, state.heap.slotsOf(object)));
    return shared;
  }

  private List<State> blur(List<State> states, Function<State, Object> key, Object identity) {
    List<State> merged = new ArrayList<>();
    for (List<State> alike : group(states, key)) {
      State into = alike.get(0);
      for (State other : alike.subList(1, alike.size())) {
        other.locals.forEach(
            (variable, value) ->
                into.locals.merge(
                    variable,
                    value,
                    (one, two) -> either(one, two, List.of(identity, variable), into)));
        for (Term object : other.heap.objects()) {
          Map<Object, Term> slots = new LinkedHashMap<>(into.heap.slotsOf(object));
          other
              .heap
              .slotsOf(object)
              .forEach(
                  (slot, value) ->
                      slots.merge(
                          slot,
                          value,
                          (one, two) -> either(one, two, List.of(identity, object, slot), into)));
          into.heap.replace(object, slots);
        }
        into.facts = into.facts.or(other.facts);
        into.absorb(other);
      }
      merged.add(into);
    }
    return merged;
  }

  private Term either(Term one, Term other, Object identity, State state) {
    if (one.equals(other)) {
      return one;
    }
    machine.obligations.escape(List.of(one, other), state);
    return machine.terms.derived(identity, List.of(one, other), null, Term.Trait.BLURRED);
  }
}
