package dev.asynclint.analysis.state;

import dev.asynclint.analysis.EntryAnalysis;
import dev.asynclint.analysis.graph.CallGraph;
import dev.asynclint.analysis.graph.Site;
import dev.asynclint.analysis.result.Completions;
import dev.asynclint.analysis.value.CollectionCalls;
import dev.asynclint.analysis.value.Scope;
import dev.asynclint.model.Expr;
import dev.asynclint.model.Field;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Finds the collections that a field holds for all records, and that each of them is completed
 * with.
 */
public final class ReusedFields {
  private ReusedFields() {}

  /** The field of each such completion. */
  public static Map<Site, Field> in(EntryAnalysis entry) {
    Map<Site, Field> found = new LinkedHashMap<>();
    for (Site completion : entry.completions().all()) {
      Field held = entry.holders().sharedIn(Completions.valueOf(completion), completion.frame());
      Field field =
          held != null
              ? (isChanged(held, entry) ? held : null)
              : entry.observed().sharedResults().get(completion);
      if (field != null && !isSwapped(field, entry.graph())) {
        found.put(completion, field);
      }
    }
    return found;
  }

  private static boolean isChanged(Field field, EntryAnalysis entry) {
    return entry.graph().allSites().stream()
        .anyMatch(
            site ->
                CollectionCalls.changesItsReceiver(site.call())
                    && !entry.graph().isDoubtful(site)
                    && entry.holders().sharedIn(site.call().receiver(), site.frame()) == field);
  }

  /**
   * Whether the field is given a new object again and again, as a buffer is, and not just lazily.
   */
  static boolean isSwapped(Field field, CallGraph graph) {
    Scope scope = graph.sites().values().scope();
    return graph.stores().getOrDefault(field, List.of()).stream()
        .anyMatch(
            store ->
                scope.nesting(store.frame()).guardsOf(store.assignment()).stream()
                    .flatMap(guard -> guard.descendants().stream())
                    .noneMatch(
                        test ->
                            test.children()
                                .equals(List.of(store.assignment().target(), Expr.Literal.NULL))));
  }
}
