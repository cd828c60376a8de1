package dev.asynclint.analysis.confidence;

/** How sure a harm is, the surest first. */
public enum Confidence {
  CERTAIN,
  LIKELY,
  /** Not reported. */
  UNFOUNDED;

  /** The less sure of the two. */
  public Confidence and(Confidence other) {
    return compareTo(other) >= 0 ? this : other;
  }
}
