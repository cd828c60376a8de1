package dev.asynclint;

import dev.asynclint.model.Span;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * What one rule finds at one place. A call of a helper can lead to several faults: the first is
 * reported, and the next once a baseline accepts that one.
 *
 * @param findings the surest first
 */
public record Place(String rule, List<Finding> findings) {
  /** In the order of the sources' text, with each fault once. */
  static List<Place> of(String rule, List<Finding> findings) {
    Map<Span, Map<Object, Finding>> bySpan = new LinkedHashMap<>();
    findings.forEach(finding -> bySpan.putIfAbsent(finding.span(), new LinkedHashMap<>()));
    findings.stream()
        .sorted(Comparator.comparing(Finding::level))
        .forEach(
            finding ->
                Objects.requireNonNull(bySpan.get(finding.span()))
                    .putIfAbsent(finding.fault(), finding));
    return bySpan.values().stream()
        .map(faults -> new Place(rule, List.copyOf(faults.values())))
        .sorted(Comparator.comparingInt(place -> place.span().focus()))
        .toList();
  }

  public Finding surest() {
    return findings.get(0);
  }

  public Span span() {
    return surest().span();
  }

  /** A place is itself: comparing traces and fixes would cost more than it tells. */
  @Override
  public boolean equals(Object other) {
    return this == other;
  }

  @Override
  public int hashCode() {
    return span().hashCode();
  }
}
