package dev.asynclint.analysis.flow;

import org.jspecify.annotations.Nullable;

/**
 * One way to reach a point in a body.
 *
 * @param state what the walk's client tracks
 * @param blurred whether too many paths were folded into this one to be sure that it can be taken
 */
public record Path<S>(S state, Facts facts, boolean blurred) {
  public Path<S> with(S newState) {
    return new Path<>(newState, facts, blurred);
  }

  public Path<S> knowing(Facts newFacts) {
    return new Path<>(state, newFacts, blurred);
  }

  /** This path where the claim holds, or null if it cannot. */
  public @Nullable Path<S> assuming(Claim claim) {
    Facts extended = facts.and(claim);
    return extended == null ? null : knowing(extended);
  }
}
