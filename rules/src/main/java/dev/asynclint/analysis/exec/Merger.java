package dev.asynclint.analysis.exec;

import static dev.asynclint.analysis.symbolic.Term.Trait.ALLOCATED;
import static dev.asynclint.analysis.symbolic.Term.Trait.BLURRED;

import dev.asynclint.analysis.symbolic.Facts;
import dev.asynclint.analysis.symbolic.Term;
import dev.asynclint.model.NamedType;
import dev.asynclint.model.Names;
import dev.asynclint.model.Variable;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Keeps the paths few: it merges those that differ in nothing that matters, and then others. */
record Merger(Machine machine) {
  private static final int MAX_STATES = 24;

  /** Of a helper that has nothing to do with the result. */
  private static final int MAX_PLAIN_STATES = 6;

  /** Of paths that differ in their futures, which no merge can join. */
  private static final int MAX_TYPESTATES = 100;

  private static final Variable RETURNED = new Variable("", new NamedType(Names.OBJECT));

  /** The identity tells the values that a merge makes here from those made elsewhere. */
  List<State> states(List<State> states, Activation in, Object identity) {
    boolean holds = in.holds() || (in.caller() == null && machine.owesAResult());
    return merge(
        states, in, List.of(in.context(), identity), holds ? MAX_STATES : MAX_PLAIN_STATES);
  }

  /** Between two tasks, where no code is running unless it waits. */
  List<State> between(List<State> states, @Nullable Invocation waiter, Object identity) {
    return merge(states, waiter == null ? null : waiter.pause(), identity, MAX_STATES);
  }

  List<Exit> exits(List<Exit> exits, Activation in) {
    if (exits.size() < 2) {
      return exits;
    }
    List<Exit> merged = new ArrayList<>();
    for (List<Exit> alike : group(exits, Merger::kindOf)) {
      Exit first = alike.get(0);
      for (Exit exit : alike) {
        Term value = (first.thrown() == null ? exit : first).value();
        exit.state().locals = new HashMap<>(Map.of(RETURNED, value));
      }
      List<State> states = alike.stream().map(Exit::state).toList();
      int limit = in.holds() ? MAX_STATES : MAX_PLAIN_STATES;
      for (State state : merge(states, in, List.of(in.context(), kindOf(first)), limit)) {
        merged.add(
            new Exit(state, state.locals.getOrDefault(RETURNED, first.value()), first.thrown()));
      }
    }
    return merged;
  }

  private static Object kindOf(Exit exit) {
    Failure thrown = exit.thrown();
    return thrown != null
        ? Arrays.asList(thrown.type(), thrown.basis())
        : isFlag(exit.value()) ? exit.value() : RETURNED;
  }

  private List<State> merge(
      List<State> states, @Nullable Activation in, Object identity, int wanted) {
    if (states.size() < 2) {
      return states;
    }
    List<State> merged = new ArrayList<>();
    for (List<State> near : group(states, Merger::outlineOf)) {
      if (near.size() == 1) {
        merged.addAll(near);
      } else {
        near.forEach(state -> StateCollector.collect(state, in, machine.pinned));
        group(near, state -> List.of(state.typestate(), state.heap.objects(), knownCounts(state)))
            .forEach(alike -> merged.addAll(withoutLoss(alike)));
      }
    }
    int limit = machine.budget.coversDetail() ? wanted : wanted / 4;
    if (merged.size() <= limit) {
      return merged;
    }
    merged.forEach(state -> StateCollector.collect(state, in, machine.pinned));
    List<State> fewer = blur(merged, Merger::onceAnswered, identity, limit);
    Function<State, Object> essence = s -> List.of(s.typestate(), flagsOf(s), s.heap.sharedPart());
    fewer = blur(fewer, essence, identity, limit);
    fewer = blur(fewer, State::typestate, identity, limit);
    int most = machine.budget.coversMore() ? wanted : limit;
    return pruned(fewer, machine.budget.coversDetail() ? MAX_TYPESTATES : most);
  }

  /** Of the paths with one gap, those on which many requests fail at once say the least. */
  private List<State> pruned(List<State> states, int limit) {
    if (states.size() <= limit) {
      return states;
    }
    machine.observed.isExhaustive = false;
    machine.observed.isAbridged = true;
    // What is kept stands for the rest, and so keeps only the guards that all have.
    BigInteger common =
        states.stream().map(state -> state.outcomes).reduce(BigInteger::and).orElseThrow();
    states.forEach(state -> state.outcomes = common);
    states.sort(Comparator.comparing(Merger::failuresIn));
    Collection<List<State>> kinds = group(states, Merger::fateOf);
    Map<State, Integer> ranks = new HashMap<>();
    kinds.forEach(kind -> kind.forEach(state -> ranks.put(state, kind.indexOf(state))));
    states.sort(Comparator.comparing(ranks::get));
    return states.subList(0, Math.min(MAX_TYPESTATES, Math.max(limit, kinds.size())));
  }

  /** What is quick to compare, and tells most paths apart. */
  private static Object outlineOf(State state) {
    return Arrays.asList(state.locals, state.gap, state.waiting, state.promiseOf(state.result));
  }

  private static Object fateOf(State state) {
    Object gap = state.gap == null ? "" : Arrays.asList(state.gap.fact(), state.gap.statement());
    return List.of(gap, state.waiting.size(), state.isAnswered());
  }

  private static long failuresIn(State state) {
    return state.promises.values().stream().filter(promise -> promise.failure() != null).count();
  }

  private static <T> Collection<List<T>> group(List<T> all, Function<T, Object> key) {
    Map<Object, List<T>> groups = new LinkedHashMap<>();
    all.forEach(
        one -> groups.computeIfAbsent(key.apply(one), unused -> new ArrayList<>()).add(one));
    return groups.values();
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
    Set<Term> counts = new HashSet<>(state.facts.subjects());
    counts.removeIf(
        term -> !term.isState() || !(state.facts.simplest(term).constant() instanceof Long));
    return counts;
  }

  /** Which call has completed the result matters less than what a path with an open one knows. */
  private static Object onceAnswered(State state) {
    Map<Term, Promise> others = new HashMap<>(state.promises);
    Promise result = others.remove(state.result);
    return (result == null || !result.isDone())
        ? state
        : List.of(result.failure() == null, others, state.progress(), flagsOf(state));
  }

  private static Object flagsOf(State state) {
    Map<Variable, Term> flags = new HashMap<>(state.locals);
    flags.values().removeIf(value -> !isFlag(value) && !value.is(ALLOCATED));
    return flags;
  }

  private static boolean isFlag(Term value) {
    return value.isNull() || value.constant() instanceof Boolean;
  }

  private List<State> blur(
      List<State> states, Function<State, Object> key, Object identity, int limit) {
    if (states.size() <= limit) {
      return states;
    }
    List<State> merged = new ArrayList<>();
    for (List<State> alike : group(states, key)) {
      State into = alike.get(0);
      for (State other : alike.subList(1, alike.size())) {
        into.locals = join(into.locals, other.locals, identity, into);
        for (Term object : other.heap.objects().keySet()) {
          Map<Object, Term> mine = into.heap.slotsOf(object);
          into.heap.replace(
              object, join(mine, other.heap.slotsOf(object), List.of(identity, object), into));
        }
        into.facts = into.facts.or(other.facts);
        into.absorb(other);
      }
      merged.add(into);
    }
    return merged;
  }

  /** Where the two differ, one symbol stands for both values. */
  private <K> Map<K, Term> join(
      Map<K, Term> one, Map<K, Term> other, Object identity, State state) {
    Map<K, Term> joined = new LinkedHashMap<>(one);
    for (Map.Entry<K, Term> slot : other.entrySet()) {
      Term mine = joined.putIfAbsent(slot.getKey(), slot.getValue());
      if (mine != null && !mine.equals(slot.getValue())) {
        List<Term> both = List.of(mine, slot.getValue());
        state.escape(both);
        joined.put(
            slot.getKey(),
            machine.terms.derived(List.of(identity, slot.getKey()), both, null, BLURRED));
      }
    }
    return joined;
  }
}
