package dev.asynclint.analysis.exec;

import dev.asynclint.analysis.symbolic.Term;
import dev.asynclint.analysis.value.Frame;
import dev.asynclint.analysis.value.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What belongs to one record. */
final class Run {
  final CallingContext root;
  final Term result;

  /** The terms with a lower number are from earlier records. */
  final int firstTerm;

  /** What earlier records have left in the fields. */
  final Set<Term> inherited;

  final Observations observed;

  /** What the handlers that are running need afterwards. */
  final List<Term> pinned = new ArrayList<>();

  final Map<CallingContext, List<Term>> argumentsOf = new HashMap<>();

  final Set<CallingContext> handlerContexts = new HashSet<>();

  /** The handlers of which it is not known when, or how often, they are called. */
  final Set<CallingContext> unknownCallbacks = new HashSet<>();

  /** How often each frame has been entered. */
  final Map<Frame, Integer> entries = new HashMap<>();

  Run(Machine machine, Set<Term> inherited) {
    this.root = new CallingContext(null, machine.graph.root());
    this.firstTerm = machine.terms.count();
    this.result = machine.terms.object(root, new Value.Result());
    this.inherited = inherited;
    this.observed = new Observations(machine.sites.function(), machine.entryPoint.isTimeout());
  }

  boolean isOnTheEntryThread(CallingContext context) {
    return !handlerContexts.contains(context);
  }
}
