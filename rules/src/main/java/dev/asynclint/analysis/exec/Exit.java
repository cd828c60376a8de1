package dev.asynclint.analysis.exec;

import dev.asynclint.analysis.symbolic.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** One way in which some code ends: with a value, or with an exception. */
record Exit(State state, Term value, @Nullable Failure thrown) {
  static Exit returning(State state, Term value) {
    return new Exit(state, value, null);
  }

  static Exit throwing(State state, Failure failure) {
    return new Exit(state, failure.exception(), failure);
  }

  static List<Exit> all(List<State> states, Term value) {
    return states.stream().map(state -> returning(state, value)).toList();
  }

  /** Goes on from each exit that has a value; an exception passes through. */
  static List<Exit> then(List<Exit> exits, BiFunction<State, Term, List<Exit>> next) {
    List<Exit> after = new ArrayList<>();
    exits.forEach(
        exit ->
            after.addAll(exit.thrown == null ? next.apply(exit.state, exit.value) : List.of(exit)));
    return after;
  }
}
