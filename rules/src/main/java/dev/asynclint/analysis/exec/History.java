package dev.asynclint.analysis.exec;

import dev.asynclint.analysis.confidence.Guesses;
import dev.asynclint.model.Call;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The calls that a path has made. Paths share the calls before they parted. */
final class History {
  /**
   * One call.
   *
   * @param guesses those that the path had made by then
   */
  record Event(Call call, Guesses guesses) {}

  static final History EMPTY = new History(null, null, null);

  private final @Nullable Event last;
  private final @Nullable History before;
  private final @Nullable History beside;

  private History(@Nullable Event last, @Nullable History before, @Nullable History beside) {
    this.last = last;
    this.before = before;
    this.beside = beside;
  }

  History then(Event event) {
    return new History(event, this, null);
  }

  History or(History other) {
    return other == this ? this : new History(null, this, other);
  }

  /** The guesses of each path to each call. */
  Map<Call, List<Guesses>> calls() {
    Map<Call, List<Guesses>> calls = new LinkedHashMap<>();
    Set<History> seen = new HashSet<>(Set.of(this));
    Deque<History> pending = new ArrayDeque<>(seen);
    while (!pending.isEmpty()) {
      History next = pending.remove();
      if (next.last != null) {
        calls
            .computeIfAbsent(next.last.call(), unused -> new ArrayList<>())
            .add(next.last.guesses());
      }
      if (next.before != null && seen.add(next.before)) {
        pending.add(next.before);
      }
      if (next.beside != null && seen.add(next.beside)) {
        pending.add(next.beside);
      }
    }
    return calls;
  }
}
