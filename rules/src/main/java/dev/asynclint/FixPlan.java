package dev.asynclint;

import dev.asynclint.model.Span;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The fixes of one file that can be applied in one pass. */
public final class FixPlan {
  private final List<Span> territories = new ArrayList<>();
  private final Set<Fix.Edit> imports =
      new TreeSet<>(Comparator.comparing(Fix.Edit::start).thenComparing(Fix.Edit::text));
  private final List<Fix.Edit> changes = new ArrayList<>();

  /**
   * The fix without the imports that are already planned; null if it must wait for another pass.
   */
  public @Nullable Fix add(Fix fix) {
    if (territories.contains(fix.territory())
        || Fix.overlap(
            Stream.of(imports, changes, fix.imports(), fix.changes())
                .flatMap(Collection::stream)
                .toList())
        || fix.changes().stream()
            .anyMatch(
                edit ->
                    changes.stream()
                        .anyMatch(
                            other -> edit.start() <= other.end() && other.start() <= edit.end()))) {
      return null;
    }
    territories.add(fix.territory());
    changes.addAll(fix.changes());
    return new Fix(
        fix.title(),
        fix.grade(),
        fix.territory(),
        fix.changes(),
        fix.imports().stream().filter(imports::add).toList());
  }

  public String applyTo(CharSequence text) {
    StringBuilder result = new StringBuilder();
    int copied = 0;
    for (Fix.Edit edit : Fix.merged(Stream.concat(imports.stream(), changes.stream()).toList())) {
      result.append(text, copied, edit.start()).append(edit.text());
      copied = edit.end();
    }
    return result.append(text, copied, text.length()).toString();
  }
}
