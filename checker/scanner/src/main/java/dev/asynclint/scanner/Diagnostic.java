package dev.asynclint.scanner;

import dev.asynclint.Level;
import java.util.List;

/**
 * A finding, at the level that the configuration gives it.
 *
 * @param member the class and method around it, such as {@code PriceLookup.asyncInvoke}
 * @param code the start of the reported code, with no white space; with the member, it identifies
 *     the finding when lines move
 * @param explanation the call chain, the consequence and the remedy, as lines
 */
public record Diagnostic(
    String rule,
    Level level,
    Location location,
    String member,
    String code,
    String message,
    List<String> explanation,
    List<Step> trace) {
  /** One call on the way to the fault. */
  public record Step(Location location, String text) {}
}
