package dev.asynclint.settings;

import java.util.Collection;
import java.util.Comparator;
import java.util.stream.IntStream;

/** Finds the name that a user meant. */
public final class Spelling {
  private Spelling() {}

  /** The words "unknown X 'name'; did you mean 'nearest'?". */
  public static String unknown(String what, String name, Collection<String> valid) {
    return "unknown " + what + " '" + name + "'; did you mean '" + nearest(name, valid) + "'?";
  }

  public static String nearest(String name, Collection<String> valid) {
    return valid.stream()
        .min(
            Comparator.<String>comparingInt(candidate -> distance(name, candidate))
                .thenComparing(Comparator.naturalOrder()))
        .orElse("");
  }

  /** Levenshtein's, ignoring case. */
  public static int distance(String one, String other) {
    int[] row = IntStream.rangeClosed(0, other.length()).toArray();
    for (int i = 1; i <= one.length(); i++) {
      int diagonal = row[0]++;
      for (int j = 1; j <= other.length(); j++) {
        int replaced = diagonal + (one.regionMatches(true, i - 1, other, j - 1, 1) ? 0 : 1);
        diagonal = row[j];
        row[j] = Math.min(replaced, Math.min(row[j], row[j - 1]) + 1);
      }
    }
    return row[other.length()];
  }
}
