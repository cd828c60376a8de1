package dev.asynclint.analysis.exec;

import dev.asynclint.analysis.symbolic.Term;
import java.util.List;

/**
 * A stage, a task or a callback that waits for futures.
 *
 * @param place the call that registered it
 * @param dependent the future that gets its outcome
 * @param followsCompletion whether the result was complete when it was registered
 */
record Continuation(
    Place place,
    Kind kind,
    List<Term> inputs,
    List<Callback> callbacks,
    Term dependent,
    boolean followsCompletion) {
  /** Whether the inputs' outcome is passed on, goes through a stage, or ends in a callback. */
  enum Kind {
    RELAY,
    STAGE,
    CALLBACK
  }

  /** The head of the future that stands for the request of a call with callbacks. */
  record Request(Place place) {}

  static Continuation relay(Place place, Term from, Term to) {
    return new Continuation(place, Kind.RELAY, List.of(from), List.of(), to, false);
  }

  List<Term> selves() {
    return callbacks.stream().map(Callback::self).toList();
  }

  List<Term> terms() {
    return Exit.each(List.of(inputs, List.of(dependent), selves()), part -> part);
  }

  @Override
  public int hashCode() {
    return place.hashCode();
  }
}
