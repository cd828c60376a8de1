package dev.asynclint.scanner;

import dev.asynclint.Finding;
import dev.asynclint.Level;
import dev.asynclint.Place;
import dev.asynclint.baseline.Fingerprint;
import java.util.List;

/**
 * A finding, at the level that the configuration gives it.
 *
 * @param place all that its rule finds there
 */
public record Diagnostic(
    Level level,
    Location location,
    Fingerprint fingerprint,
    List<Step> trace,
    Finding finding,
    Place place) {
  /** One call on the way to the fault. */
  public record Step(Location location, String text) {}

  public String rule() {
    return place.rule();
  }

  public String member() {
    return fingerprint.member();
  }

  public String message() {
    return finding.fact();
  }

  /** The call chain, the consequence, the remedy and the fixes, as lines. */
  public List<String> explanation() {
    return finding.explanation();
  }
}
