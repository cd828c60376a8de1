package dev.asynclint.analysis.confidence;

/**
 * One thing that a path has assumed.
 *
 * @param question what was open; with the answer, it lets two opposite guesses cancel out
 */
public record Guess(Assumption assumption, Object question, boolean answer) {
  static Guess of(Assumption assumption) {
    return new Guess(assumption, assumption, true);
  }

  Guess opposite() {
    return new Guess(assumption, question, !answer);
  }
}
