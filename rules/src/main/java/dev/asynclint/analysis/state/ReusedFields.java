package dev.asynclint.analysis.state;

import dev.asynclint.analysis.EntryAnalysis;
import dev.asynclint.analysis.exec.Access;
import dev.asynclint.analysis.exec.Location;
import dev.asynclint.analysis.graph.Frequency;
import dev.asynclint.analysis.graph.Site;
import dev.asynclint.model.Field;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Predicate;

/** Finds the collections that a field holds for all records, and that each is completed with. */
public final class ReusedFields {
  private ReusedFields() {}

  /** The field of each such completion. */
  public static Map<Site, Field> in(EntryAnalysis entry) {
    Map<Site, Field> found = new LinkedHashMap<>();
    Predicate<Access> changes =
        it ->
            it.route.get(0).changesItsReceiver() && entry.frequencyOf(it) == Frequency.EACH_RECORD;
    for (Access emit : entry.observed().accesses()) {
      Field field = emit.kind == Access.Kind.EMIT ? emit.sharedField() : null;
      if (field != null
          && !isSwapped(emit.place, entry)
          && entry.observed().accesses(Access.Kind.CALL, emit.place).anyMatch(changes)) {
        found.put(emit.route.get(0), field);
      }
    }
    return found;
  }

  /** Whether the field is given a new object again and again, as a buffer is, and not lazily. */
  static boolean isSwapped(Location field, EntryAnalysis entry) {
    return entry
        .observed()
        .accesses(Access.Kind.STORE, field)
        .anyMatch(store -> !store.areGuardedBy(field::isTestedForNullBy));
  }
}
