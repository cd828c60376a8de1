package dev.asynclint.analysis.blocking;

import dev.asynclint.analysis.confidence.Confidence;
import dev.asynclint.analysis.exec.Execution;
import dev.asynclint.analysis.frequency.Frequencies;
import dev.asynclint.analysis.graph.CallGraph;
import dev.asynclint.analysis.graph.Frequency;
import dev.asynclint.analysis.graph.Search;
import dev.asynclint.analysis.graph.Site;
import dev.asynclint.analysis.graph.Sites;
import dev.asynclint.analysis.value.Frame;
import dev.asynclint.analysis.value.Value;
import dev.asynclint.catalogue.Effect;
import dev.asynclint.model.Call;
import dev.asynclint.model.Expr;
import dev.asynclint.model.Field;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Of the calls that may wait, those that do so for record after record. */
public final class RecurringWaits {
  private final Waits waits;
  private final Sites sites;
  private final Execution execution;
  private final Frequencies frequencies;
  private final boolean failureIsFinal;
  private final Set<Call> recurring;

  /** The sketch of a class file does not show what each test for a done future guards. */
  private final boolean isTestedInAClassFile;

  public RecurringWaits(
      Waits waits,
      CallGraph graph,
      Execution execution,
      Frequencies frequencies,
      boolean failureIsFinal) {
    this.waits = waits;
    this.sites = graph.sites();
    this.execution = execution;
    this.frequencies = frequencies;
    this.failureIsFinal = failureIsFinal;
    this.isTestedInAClassFile =
        graph.allSites().stream()
            .anyMatch(
                site ->
                    !site.frame().isSource()
                        && !site.frame().isInStrangersJar()
                        && site.effect() == Effect.TESTS_DONE);
    this.recurring = graph.allSites().stream().map(Site::call).collect(Collectors.toSet());
  }

  Search.@Nullable Match<Wait> at(Site site) {
    Search.Match<Wait> match = waits.at(site);
    if (match == null || (failureIsFinal && frequencies.isOnlyBeforeFailing(site))) {
      return null;
    } else if (match.what().effect() == Effect.CONNECTS
        && frequencies.of(site) == Frequency.NOW_AND_THEN) {
      // A connection that is renewed when it has broken is still set-up.
      return null;
    } else if (match.what().guessed()) {
      return match;
    }
    return match.what().isJoin() ? join(site, match) : neverWaits(site) ? null : match;
  }

  private Search.@Nullable Match<Wait> join(Site site, Search.Match<Wait> match) {
    Confidence pendency = execution.pendency(site);
    List<Value> futures =
        originsOf(site.call().subject(), site).stream()
            .filter(future -> !isMadeOnce(future) && !isReady(future))
            .toList();
    if (pendency == Confidence.UNFOUNDED
        || futures.isEmpty()
        || (!site.frame().isSource() && (isTestedInAClassFile || testsForDone(site.frame())))) {
      return null;
    }
    boolean mayBeDone =
        pendency != Confidence.CERTAIN || futures.stream().allMatch(this::isOfUnknownAge);
    return new Search.Match<>(match.what(), match.doubtful() || mayBeDone, match.rank());
  }

  private boolean testsForDone(Frame frame) {
    return frame.method().calls().stream()
        .anyMatch(call -> sites.values().scope().effect(call) == Effect.TESTS_DONE);
  }

  /** Whether the receiver never makes a caller wait, or only until a start-up latch opens. */
  private boolean neverWaits(Site site) {
    boolean staysOpen = site.call().receiverType().isA("java.util.concurrent.CountDownLatch");
    boolean takes =
        site.call().receiverType().isA("java.util.Queue")
            && !site.call().method().returnType().name().matches("void|boolean");
    return !takes
        && originsOf(site.call().receiver(), site).stream()
            .allMatch(
                origin ->
                    (staysOpen && (isMadeOnce(origin) || origin.equals(Value.Constant.NULL)))
                        || (origin instanceof Value.OfCall made
                            && sites.of(made).effect() == Effect.READY));
  }

  private Set<Value> originsOf(@Nullable Expr value, Site site) {
    return sites.futures().unwrap(sites.values().of(value, site.frame()));
  }

  /** A future that {@code open} made is pending for the first records at most. */
  private boolean isMadeOnce(Value future) {
    return future instanceof Value.OfCall made && !recurring.contains(made.call());
  }

  /** A completion service hands out only futures that are done. */
  private boolean isReady(Value future) {
    return future instanceof Value.Constant
        || (future instanceof Value.Returned made
            && (sites.of(made).effect() == Effect.READY
                || made.call().receiverType().isA("java.util.concurrent.CompletionService"))
            && sites.of(made).effect() != Effect.STARTS);
  }

  /** A future that is read from a field may have been done for a long time. */
  private boolean isOfUnknownAge(Value future) {
    return future instanceof Value.Unknown unknown
        ? unknown.holder() instanceof Field
        : future instanceof Value.Returned made && sites.of(made).effect() == Effect.WRAPS;
  }
}
