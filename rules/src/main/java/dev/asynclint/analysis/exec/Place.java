package dev.asynclint.analysis.exec;

import dev.asynclint.analysis.graph.Site;
import dev.asynclint.analysis.trace.Trace;
import dev.asynclint.model.Call;
import java.util.List;
import java.util.stream.Stream;

/**
 * One run of a call, which gives the values that it makes their identity.
 *
 * @param rounds the round of each loop around it
 */
record Place(CallingContext context, Site site, List<Integer> rounds) {
  Call call() {
    return site.call();
  }

  Trace trace() {
    return context.traceTo(site.step());
  }

  /** The same call, when it runs its function for a further element. */
  Place inRound(int round) {
    return new Place(context, site, Stream.concat(rounds.stream(), Stream.of(round)).toList());
  }

  /** What messages call it. */
  String name() {
    return call().method().isConstructor() ? call().toString() : call().method().name();
  }
}
