package dev.asynclint.analysis.blocking;

import dev.asynclint.catalogue.Effect;

/**
 * A call that holds up its thread.
 *
 * @param what a noun phrase, such as "a JDBC query"
 * @param instead what to use in its place
 * @param library tells the calls of one request from those of another
 */
public record Wait(Effect effect, String what, String instead, String library) {
  public boolean isJoin() {
    return effect == Effect.JOINS;
  }
}
