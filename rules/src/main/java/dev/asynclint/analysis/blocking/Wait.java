package dev.asynclint.analysis.blocking;

import dev.asynclint.catalogue.Effect;

/**
 * A call that holds up its thread.
 *
 * @param what a noun phrase, such as "a JDBC query"
 * @param instead what to use in its place
 * @param library tells the calls of one request from those of another
 * @param guessed whether a declaration suggests it, where the catalogue says nothing
 */
public record Wait(Effect effect, String what, String instead, String library, boolean guessed) {
  boolean isRequest() {
    return effect == Effect.BLOCKS && !guessed;
  }

  public boolean isJoin() {
    return effect == Effect.JOINS;
  }
}
