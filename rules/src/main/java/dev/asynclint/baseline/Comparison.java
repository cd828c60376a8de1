package dev.asynclint.baseline;

import dev.asynclint.Finding;
import dev.asynclint.Level;
import dev.asynclint.Place;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Pairs findings with a baseline's entries, each of which accepts one. */
public final class Comparison {
  private final Map<List<String>, List<Entry>> unpaired = new LinkedHashMap<>();
  private final Map<Place, List<Finding>> withNoExactEntry = new HashMap<>();
  private final Map<Place, Entry> inexact = new HashMap<>();
  private final Predicate<Entry> wouldBeFound;

  Comparison(
      List<Entry> entries,
      Map<Place, Fingerprint> places,
      Function<Fingerprint, List<String>> naming,
      Predicate<Entry> wouldBeFound) {
    this.wouldBeFound = wouldBeFound;
    entries.forEach(
        entry -> unpaired.computeIfAbsent(entry.place(), unused -> new ArrayList<>()).add(entry));
    places
        .keySet()
        .forEach(place -> withNoExactEntry.put(place, new ArrayList<>(place.findings())));
    // An entry accepts a milder finding too, once those of its own level have had their turn.
    for (Level level : List.of(Level.NOTE, Level.WARNING, Level.ERROR)) {
      for (boolean milder : List.of(false, true)) {
        places.forEach(
            (place, print) ->
                withNoExactEntry(place)
                    .removeIf(
                        finding ->
                            (milder
                                    ? finding.level().compareTo(level) > 0
                                    : finding.level() == level)
                                && take(naming.apply(print), entry -> entry.accepts(finding, level))
                                    != null));
      }
    }
    places.forEach(
        (place, print) -> {
          Entry entry =
              withNoExactEntry(place).isEmpty()
                  ? null
                  : take(naming.apply(print), Entry::acceptsAnything);
          if (entry != null) {
            inexact.put(place, entry);
          }
        });
  }

  /** The findings there that are not accepted, the surest first. */
  public List<Finding> newAt(Place place) {
    return inexact.containsKey(place) ? List.of() : withNoExactEntry(place);
  }

  /** The entries whose faults are gone. */
  public List<Entry> stale() {
    return unpaired.values().stream().flatMap(List::stream).filter(wouldBeFound).toList();
  }

  /** How many places are accepted by an entry that holds no level and no cause. */
  public int acceptedBlindly() {
    return inexact.size();
  }

  @Nullable Entry inexactEntryOf(Place place) {
    return inexact.get(place);
  }

  List<Finding> withNoExactEntry(Place place) {
    return Objects.requireNonNull(withNoExactEntry.get(place));
  }

  private @Nullable Entry take(List<String> place, Predicate<Entry> fits) {
    List<Entry> there = unpaired.getOrDefault(place, List.of());
    for (int i = 0; i < there.size(); i++) {
      if (fits.test(there.get(i))) {
        return there.remove(i);
      }
    }
    return null;
  }
}
