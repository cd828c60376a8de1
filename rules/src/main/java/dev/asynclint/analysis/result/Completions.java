package dev.asynclint.analysis.result;

import dev.asynclint.analysis.function.EntryPoint;
import dev.asynclint.analysis.graph.CallGraph;
import dev.asynclint.analysis.graph.Site;
import dev.asynclint.analysis.value.CollectionCalls;
import dev.asynclint.analysis.value.Frame;
import dev.asynclint.analysis.value.Value;
import dev.asynclint.analysis.value.Values;
import dev.asynclint.catalogue.Effect;
import dev.asynclint.model.Call;
import dev.asynclint.model.Expr;
import dev.asynclint.model.Field;
import dev.asynclint.model.Names;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The calls that complete one entry point's result with a value, and what they give it. */
public final class Completions {

  private final CallGraph graph;
  private final Values values;
  private final Set<Value> results = new LinkedHashSet<>();

  public Completions(EntryPoint entry, CallGraph graph) {
    this.graph = graph;
    this.values = graph.sites().values();
    if (!entry.returnsResult()) {
      results.add(new Value.Result());
    } else {
      values.returnedBy(graph.root()).stream()
          .filter(
              future ->
                  future instanceof Value.Made made
                      && made.type().name().equals(Names.COMPLETABLE_FUTURE))
          .forEach(results::add);
    }
  }

  CallGraph graph() {
    return graph;
  }

  Set<Value> results() {
    return results;
  }

  public List<Site> all() {
    return graph.allSites().stream()
        .filter(site -> site.effect() == Effect.COMPLETES && settles(site))
        .toList();
  }

  /** Whether the call surely gives the result a value or a failure, now. */
  public boolean settles(Site site) {
    return (site.effect() == Effect.COMPLETES || site.effect() == Effect.FAILS)
        && site.frame().isSource()
        && site.call().arguments().size() == 1
        && results.containsAll(values.of(site.call().receiver(), site.frame()));
  }

  public static Expr valueOf(Site completion) {
    return completion.call().arguments().get(0);
  }

  /** Whether the expression is a collection that is empty whatever happens. */
  public boolean isEmpty(Expr collection, Frame frame) {
    return values.of(collection, frame).stream()
        .allMatch(
            origin ->
                origin instanceof Value.OfCall made
                    ? isMadeEmpty(made)
                    : origin instanceof Value.Unknown constant
                        && constant.holder() instanceof Field field
                        && field.name().startsWith("EMPTY_"));
  }

  private boolean isMadeEmpty(Value.OfCall made) {
    Call call = made.call();
    if (call.method().name().matches("empty.*|of|asList")) {
      return List.of().equals(CollectionCalls.elementsOf(call));
    }
    boolean startsEmpty =
        made instanceof Value.Made object
            ? object.type().isA(Names.COLLECTION)
                && object.type().span() == null
                && call.arguments().stream().allMatch(Expr.Literal.class::isInstance)
            : List.of().equals(CollectionCalls.elementsOf(call));
    if (!(values.scope().nesting(made.frame()).parent(call) instanceof Expr.Assign assign)) {
      return startsEmpty
          && values.scope().nesting(made.frame()).parent(call) instanceof Call user
          && values.scope().effect(user) == Effect.COMPLETES;
    }
    return startsEmpty
        && assign.target() instanceof Expr.Local
        && CollectionCalls.isUsedOnce(assign.target(), made.frame());
  }
}
