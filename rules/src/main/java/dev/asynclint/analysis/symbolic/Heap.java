package dev.asynclint.analysis.symbolic;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What one path has written into objects. A slot that it has not written reads as a term, which is
 * the same until the object is changed in some unknown way.
 */
public final class Heap {
  /** The slots that are neither a field, a captured variable, an index nor a key. */
  public enum Slot {
    SIZE,
    /** What an atomic or a thread local holds. */
    CONTENT,
    /** What an iterator or a view reads from. */
    SOURCE,
    POSITION,

    /** Present once unknown code may have changed the object. */
    VERSION
  }

  /** The slot of an element. */
  public record Index(Term index) {}

  /** The slot of a map's value, or of a set's member. */
  public record Key(Term key) {}

  /** A value that the object holds somewhere. */
  public record Held(Term value) {}

  private final Terms terms;

  /** The inner maps are shared between copies, and never change. */
  private final Map<Term, Map<Object, Term>> objects;

  public Heap(Terms terms) {
    this(terms, new LinkedHashMap<>());
  }

  private Heap(Terms terms, Map<Term, Map<Object, Term>> objects) {
    this.terms = terms;
    this.objects = objects;
  }

  public Heap copy() {
    return new Heap(terms, new LinkedHashMap<>(objects));
  }

  public Set<Term> objects() {
    return objects.keySet();
  }

  public Map<Object, Term> slotsOf(Term object) {
    return objects.getOrDefault(object, Map.of());
  }

  public @Nullable Term written(Term object, Object slot) {
    return slotsOf(object).get(slot);
  }

  /** Whether the path has seen all that was ever put into the object. */
  public boolean knowsAllOf(Term object) {
    return object.is(Term.Trait.ALLOCATED) && written(object, Slot.VERSION) == null;
  }

  public Term read(Term object, Object slot, Term.Trait... traits) {
    Term known = written(object, slot);
    if (known != null) {
      return known;
    }
    List<Term> operands = new ArrayList<>(withVersion(object));
    if (slot instanceof Index element) {
      operands.add(element.index());
    } else if (slot instanceof Key entry) {
      operands.add(entry.key());
    }
    return terms.apply(
        slot instanceof Index || slot instanceof Key ? slot.getClass() : slot,
        operands,
        null,
        traits);
  }

  /** The operands by which a term depends on the object as it is now. */
  public List<Term> withVersion(Term object) {
    Term version = written(object, Slot.VERSION);
    return version == null ? List.of(object) : List.of(object, version);
  }

  public void write(Term object, Object slot, Term value) {
    Map<Object, Term> slots = new LinkedHashMap<>(slotsOf(object));
    slots.put(slot, value);
    objects.put(object, slots);
  }

  public void replace(Term object, Map<Object, Term> slots) {
    if (slots.isEmpty()) {
      objects.remove(object);
    } else {
      objects.put(object, slots);
    }
  }

  /** Unknown code has changed the object. It may still hold the objects that it did. */
  public void forget(Term object, Term version) {
    Map<Object, Term> slots = new LinkedHashMap<>();
    slotsOf(object)
        .forEach(
            (slot, value) -> {
              if (slot != Slot.VERSION && !value.isConstant() && value.operands().isEmpty()) {
                slots.put(new Held(value), value);
              }
            });
    slots.put(Slot.VERSION, version);
    objects.put(object, slots);
  }

  /** The values, and all that they hold. What outlives the record is not looked into. */
  public Set<Term> reachableFrom(Collection<Term> values) {
    Set<Term> reached = new LinkedHashSet<>(values);
    Deque<Term> pending = new ArrayDeque<>(reached);
    while (!pending.isEmpty()) {
      Term next = pending.remove();
      for (Term held : next.is(Term.Trait.SHARED) ? List.<Term>of() : slotsOf(next).values()) {
        if (reached.add(held)) {
          pending.add(held);
        }
      }
    }
    return reached;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Heap heap && objects.equals(heap.objects);
  }

  @Override
  public int hashCode() {
    return objects.hashCode();
  }
}
