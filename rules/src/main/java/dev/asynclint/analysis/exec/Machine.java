package dev.asynclint.analysis.exec;

import dev.asynclint.analysis.function.EntryPoint;
import dev.asynclint.analysis.graph.CallGraph;
import dev.asynclint.analysis.graph.Site;
import dev.asynclint.analysis.graph.Sites;
import dev.asynclint.analysis.symbolic.Term;
import dev.asynclint.analysis.symbolic.Terms;
import dev.asynclint.analysis.value.Scope;
import dev.asynclint.analysis.value.Value;
import dev.asynclint.model.Call;
import dev.asynclint.model.Method;
import dev.asynclint.model.Names;
import dev.asynclint.model.Type;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** The parts of the interpreter for one entry point, which call each other. */
final class Machine {
  final EntryPoint entryPoint;
  final CallGraph graph;
  final Sites sites;
  final Scope scope;
  final Relevance relevance;
  final ShutdownFlags shutdownFlags;
  final Terms terms = new Terms();
  final Budget budget = new Budget();
  final Interpreter interpreter = new Interpreter(this);
  final Instructions instructions = new Instructions(this);
  final Decisions decisions = new Decisions(this);
  final Merger merger = new Merger(this);
  final Garbage garbage = new Garbage(this);
  final Calls calls = new Calls(this);
  final UnseenCalls unseen = new UnseenCalls(this);
  final ValueCalls valueCalls = new ValueCalls(this);
  final ContainerCalls containers = new ContainerCalls(this);
  final InlineCalls inlineCalls = new InlineCalls(this);
  final FutureCalls futureCalls = new FutureCalls(this);
  final Scheduler scheduler = new Scheduler(this);
  final Handlers handlers = new Handlers(this);
  final Obligations obligations = new Obligations(this);
  final ResultChecks checks = new ResultChecks(this);

  /** The function, and the holder of all static fields. */
  final Term function;

  final Term statics = terms.symbol("statics", null, Term.Trait.SHARED, Term.Trait.NEVER_NULL);

  /** The declared type of the first variable that each value was given to. */
  final Map<Term, Type> declaredTypes = new HashMap<>();

  /** The fields and the objects that outlive the record, and on which some choice has turned. */
  final Set<Object> testedState = new HashSet<>();

  /** The record that is being run. */
  Run run;

  Machine(EntryPoint entryPoint, CallGraph graph, Predicate<Site> waits) {
    this.entryPoint = entryPoint;
    this.graph = graph;
    this.sites = graph.sites();
    this.scope = sites.values().scope();
    this.relevance = new Relevance(graph, waits);
    this.shutdownFlags = new ShutdownFlags(graph);
    this.function =
        terms.symbol("function", graph.root().self(), Term.Trait.SHARED, Term.Trait.NEVER_NULL);
    this.run = new Run(this, Set.of());
  }

  /** False for an ordinary operator, which is run for its waits alone. */
  boolean owesAResult() {
    return !entryPoint.returnsResult()
        || (entryPoint.code() instanceof Method method && Names.isFuture(method.returnType()));
  }

  /** Whether it is the result, or a future that the entry point makes in order to return it. */
  boolean isResult(Term future) {
    return future.equals(run.result)
        || (entryPoint.returnsResult()
            && future.origin() instanceof Value.Made made
            && sites.values().returnedBy(graph.root()).contains(made));
  }

  /** A value that a call gives, which no other run of the call gives. */
  Term fresh(Place place, Object role, List<Term> sources, Term.Trait... traits) {
    return terms.derived(
        List.of(place, role),
        sources,
        role.equals(Role.VALUE) ? place.site().returned() : null,
        traits);
  }

  /** An object that a call makes. */
  Term allocate(Place place) {
    Call call = place.call();
    return terms.object(
        place,
        call.dispatch() == Call.Dispatch.NEW
            ? new Value.Made(call, place.site().frame())
            : place.site().returned());
  }

  /** Tells apart the values of one call. */
  enum Role {
    VALUE,
    VERSION,
    EXCEPTION,
    ANSWER,
    MISSING,
    REQUEST,
    COUNT
  }
}
