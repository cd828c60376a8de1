package dev.asynclint.analysis.exec;

import dev.asynclint.analysis.graph.Handler;
import dev.asynclint.analysis.symbolic.Term;
import java.util.ArrayList;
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

  /** How the outcome of the inputs becomes that of the dependent future. */
  enum Kind {
    /** It is passed on as it is. */
    RELAY,
    /** As the call's effect says. */
    STAGE,
    /** A callback is told, and that is all. */
    CALLBACK
  }

  /** The head of the future that stands for the request of a call with callbacks. */
  record Request(Place place) {}

  /** A handler, and the closure or object on which it runs. */
  record Callback(Handler handler, Term self) {}

  List<Term> terms() {
    List<Term> all = new ArrayList<>(inputs);
    all.add(dependent);
    callbacks.forEach(callback -> all.add(callback.self()));
    return all;
  }
}
