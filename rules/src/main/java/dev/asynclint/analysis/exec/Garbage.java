package dev.asynclint.analysis.exec;

import dev.asynclint.analysis.symbolic.Heap;
import dev.asynclint.analysis.symbolic.Term;
import dev.asynclint.model.Variable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Forgets the objects, futures and facts that no code can come to again, so that paths agree. */
final class Garbage {
  /** What the callers of one body still need. */
  static final class Roots {
    private final Collection<Term> values;
    private final @Nullable Heap atEntry;
    private @Nullable Set<Term> reached;

    /** With the heap as the body finds it, what the values lead to is worked out once. */
    Roots(Collection<Term> values, @Nullable Heap atEntry) {
      this.values = values;
      this.atEntry = atEntry;
    }
  }

  private final Machine machine;

  Garbage(Machine machine) {
    this.machine = machine;
  }

  void collect(State state, @Nullable Activation activation) {
    Deque<Term> pending = new ArrayDeque<>(state.locals.values());
    pending.add(machine.run.result);
    pending.addAll(machine.run.pinned);
    state.waiting.forEach(continuation -> pending.addAll(continuation.terms()));
    state.tasks.forEach(
        task -> {
          pending.add(task.future());
          Stream.ofNullable(task.value()).forEach(pending::add);
        });
    Activation body = activation;
    for (; body != null && body.roots().atEntry == null; body = body.caller()) {
      pending.addAll(body.roots().values);
    }
    Set<Term> old = body == null ? Set.of() : reachedAtEntry(body);
    Heap atEntry = body == null ? null : body.roots().atEntry;
    List<Term> candidates = new ArrayList<>();
    for (Term object : state.heap.objects()) {
      if (!old.contains(object) && !isAlwaysThere(object)) {
        candidates.add(object);
      } else if (atEntry == null || !atEntry.slotsOf(object).equals(state.heap.slotsOf(object))) {
        pending.addAll(state.heap.slotsOf(object).values());
      }
    }
    state.promises.forEach(
        (future, promise) -> {
          if (!old.contains(future)) {
            candidates.add(future);
          } else if (promise.value() != null) {
            pending.add(promise.value());
          }
        });
    Set<Term> young = new HashSet<>();
    Predicate<Term> isLive = term -> young.contains(term) || old.contains(term);
    do {
      while (!pending.isEmpty()) {
        Term next = pending.remove();
        if (!old.contains(next) && young.add(next)) {
          pending.addAll(next.operands());
          pending.addAll(state.heap.slotsOf(next).values());
          Promise promise = state.promises.get(next);
          if (promise != null && promise.value() != null) {
            pending.add(promise.value());
          }
        }
      }
      candidates.removeIf(young::contains);
      // A getter can give the same object again.
      candidates.stream().filter(term -> canRecur(term, isLive)).forEach(pending::add);
    } while (!pending.isEmpty());
    for (Term dead : candidates) {
      state.heap.replace(dead, Map.of());
      state.promises.remove(dead);
    }
    state.facts = state.facts.about(term -> canRecur(term, isLive));
  }

  /** All that is in the heap when a body starts is kept while it runs. */
  private static Set<Term> reachedAtEntry(Activation body) {
    Roots roots = body.roots();
    if (roots.reached == null) {
      Heap heap = Objects.requireNonNull(roots.atEntry);
      Deque<Term> pending = new ArrayDeque<>(heap.objects());
      heap.objects().forEach(object -> pending.addAll(heap.slotsOf(object).values()));
      body.chain().forEach(each -> pending.addAll(each.roots().values));
      Set<Term> reached = new HashSet<>();
      while (!pending.isEmpty()) {
        Term next = pending.remove();
        if (reached.add(next)) {
          pending.addAll(next.operands());
        }
      }
      roots.reached = reached;
    }
    return roots.reached;
  }

  private boolean canRecur(Term term, Predicate<Term> isLive) {
    if (isLive.test(term) || term.isConstant() || isAlwaysThere(term)) {
      return true;
    }
    for (Term part : term.operands()) {
      if (!canRecur(part, isLive)) {
        return false;
      }
    }
    return !term.operands().isEmpty();
  }

  private boolean isAlwaysThere(Term term) {
    return term.equals(machine.function)
        || term.equals(machine.statics)
        || term.head() instanceof Variable;
  }
}
