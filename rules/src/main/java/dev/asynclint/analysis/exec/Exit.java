package dev.asynclint.analysis.exec;

import dev.asynclint.analysis.symbolic.Term;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One way in which some code ends: with a value, or with an exception. */
record Exit(State state, Term value, @Nullable Failure thrown) {
  /** The same, with no reason to believe in its exception. */
  Exit unexpected() {
    return thrown == null ? this : new Exit(state, value, thrown.unexpected());
  }

  static List<Exit> all(List<State> states, Term value) {
    return each(states, state -> state.giving(value));
  }

  /** Goes on from each of several ways. */
  static <T, R> List<R> each(Collection<T> ways, Function<T, List<R>> next) {
    List<R> all = new ArrayList<>();
    ways.forEach(way -> all.addAll(next.apply(way)));
    return all;
  }

  /** Goes on from each exit that has a value; an exception passes through. */
  static List<Exit> then(List<Exit> exits, BiFunction<State, Term, List<Exit>> next) {
    return each(exits, way -> way.thrown == null ? next.apply(way.state, way.value) : List.of(way));
  }

  static <T> List<T> both(List<T> first, List<T> second) {
    return first.isEmpty() ? second : each(List.of(first, second), ways -> ways);
  }
}
