package dev.asynclint.analysis.exec;

import dev.asynclint.analysis.symbolic.Heap;
import dev.asynclint.analysis.symbolic.Term;
import dev.asynclint.model.Variable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Forgets the objects, futures and facts that no code can come to again, so that paths agree. */
final class StateCollector {
  /**
   * What the callers of one body still need. All in the heap at its start is kept while it runs.
   */
  static final class Roots {
    private final Collection<Term> values;
    private final @Nullable Heap atEntry;
    private @Nullable Set<Term> symbols;

    Roots(Collection<Term> values, @Nullable Heap atEntry) {
      this.values = values;
      this.atEntry = atEntry;
    }
  }

  private final State state;
  private final Set<Term> old;
  private final Set<Term> young = new HashSet<>();

  private StateCollector(State state, Set<Term> old) {
    this.state = state;
    this.old = old;
  }

  static void collect(State state, @Nullable Activation activation, List<Term> pinned) {
    Activation body = activation;
    List<Term> roots = new ArrayList<>(pinned);
    for (; body != null && body.roots().atEntry == null; body = body.caller()) {
      roots.addAll(body.roots().values);
    }
    roots.addAll(state.locals.values());
    roots.add(state.result);
    state.waiting.forEach(continuation -> roots.addAll(continuation.terms()));
    for (Task task : state.tasks) {
      roots.addAll(
          task.value() == null ? List.of(task.future()) : List.of(task.future(), task.value()));
    }
    StateCollector search =
        new StateCollector(state, body == null ? Set.of() : symbolsAtEntry(body));
    roots.forEach(search::mark);
    search.sweep(body == null ? null : body.roots().atEntry);
  }

  /** A term lives as long as its symbols do, since a getter can give the same object again. */
  private void sweep(@Nullable Heap atEntry) {
    List<Term> holders = new ArrayList<>(state.promises.keySet());
    holders.addAll(state.heap.objects().keySet());
    Predicate<Term> isAsItWas =
        it -> atEntry != null && atEntry.slotsOf(it).equals(state.heap.slotsOf(it));
    holders.removeIf(each -> !state.promises.containsKey(each) && isAsItWas.test(each));
    for (boolean isGrowing = true; isGrowing; ) {
      isGrowing = holders.removeIf(this::markPartsIfLive);
    }
    holders.forEach(state.heap.objects()::remove);
    holders.forEach(state.promises::remove);
    state.facts = state.facts.about(this::isLive);
  }

  private boolean markPartsIfLive(Term holder) {
    if (!isLive(holder)) {
      return false;
    }
    state.heap.slotsOf(holder).values().forEach(this::mark);
    Term value = state.promiseOf(holder).value();
    young.addAll(value == null ? List.of() : value.symbols());
    return true;
  }

  private void mark(Term term) {
    young.addAll(term.symbols());
  }

  private boolean isLive(Term term) {
    for (Term symbol : term.symbols()) {
      boolean isAlwaysThere =
          symbol.head() instanceof Machine.Root || symbol.head() instanceof Variable;
      if (!isAlwaysThere && !old.contains(symbol) && !young.contains(symbol)) {
        return false;
      }
    }
    return true;
  }

  private static Set<Term> symbolsAtEntry(Activation body) {
    Roots roots = body.roots();
    if (roots.symbols == null) {
      Set<Term> all = new HashSet<>();
      for (var object : Objects.requireNonNull(roots.atEntry).objects().entrySet()) {
        all.addAll(object.getKey().symbols());
        object.getValue().values().forEach(value -> all.addAll(value.symbols()));
      }
      for (Activation outer = body; outer != null; outer = outer.caller()) {
        outer.roots().values.forEach(value -> all.addAll(value.symbols()));
      }
      roots.symbols = all;
    }
    return roots.symbols;
  }
}
