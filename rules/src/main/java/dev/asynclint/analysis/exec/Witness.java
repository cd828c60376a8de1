package dev.asynclint.analysis.exec;

import dev.asynclint.analysis.graph.Site;
import dev.asynclint.analysis.trace.Trace;
import java.util.List;

/** A call, and the calls that lead to it. */
public record Witness(Site site, Trace trace) {
  static Witness of(Place place) {
    return new Witness(place.site(), place.trace());
  }

  public List<Trace.Step> steps() {
    return trace.steps();
  }
}
