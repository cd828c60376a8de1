package dev.asynclint.analysis.ir;

import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Function;

/** The one search that every graph of the analyses needs. */
public final class Walks {
  private Walks() {}

  /** The starts and all that they lead to, nearest first. */
  public static <T> Set<T> from(
      Collection<? extends T> starts, Function<T, Collection<? extends T>> next) {
    Set<T> seen = new LinkedHashSet<>(starts);
    for (Deque<T> pending = new ArrayDeque<>(seen); !pending.isEmpty(); ) {
      for (T further : next.apply(pending.remove())) {
        if (seen.add(further)) {
          pending.add(further);
        }
      }
    }
    return seen;
  }
}
