package dev.asynclint.analysis.frequency;

import dev.asynclint.analysis.confidence.Confidence;
import dev.asynclint.analysis.exec.Ending;
import dev.asynclint.analysis.exec.Execution;
import dev.asynclint.analysis.graph.Frequency;
import dev.asynclint.analysis.graph.Site;
import dev.asynclint.analysis.value.Scope;
import dev.asynclint.model.Call;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Runs the records that follow one that has made a call, to see whether they make it again. */
public final class Frequencies {
  /** Of the different things that a record which makes one call can leave behind. */
  private static final int MAX_ENDINGS = 4;

  private final Execution execution;
  private final Scope scope;
  private final Map<Call, List<Ending>> makers = new HashMap<>();
  private final Map<Call, Frequency> known = new HashMap<>();
  private final Map<Object, Optional<NextRecord>> successors = new HashMap<>();

  public Frequencies(Execution execution, Scope scope) {
    this.scope = scope;
    this.execution = execution;
    for (Ending ending : execution.endings()) {
      ending
          .calls()
          .forEach(call -> makers.computeIfAbsent(call, unused -> new ArrayList<>()).add(ending));
    }
  }

  public Frequency of(Site site) {
    if (execution.rulesOut(site)) {
      return Frequency.NEVER;
    }
    if (SketchedSetUp.guards(site, scope)) {
      return Frequency.ONCE;
    }
    List<Ending> endings = makers.get(site.call());
    return endings == null
        ? (execution.hasSkipped(site) ? Frequency.NOW_AND_THEN : Frequency.EACH_RECORD)
        : known.computeIfAbsent(site.call(), call -> after(endings, site));
  }

  /** Whether every path that makes the call goes on to fail the job. */
  public boolean isOnlyBeforeFailing(Site site) {
    List<Ending> endings = makers.get(site.call());
    return endings != null && endings.stream().allMatch(ending -> ending.course().failsTheJob());
  }

  /** Set-up that has failed is tried again, so only the endings with the fewest setbacks count. */
  private Frequency after(List<Ending> endings, Site site) {
    long fewest = endings.stream().mapToLong(ending -> ending.course().setbacks()).min().orElse(0);
    List<Ending> best =
        endings.stream()
            .filter(ending -> ending.course().setbacks() == fewest)
            .sorted(Comparator.comparing(ending -> ending.legacy().changes().size()))
            .toList();
    if (best.stream().anyMatch(ending -> ending.legacy().changes().isEmpty())) {
      return Frequency.EACH_RECORD;
    }
    Frequency most = null;
    for (Ending ending : best.subList(0, Math.min(best.size(), MAX_ENDINGS))) {
      Frequency frequency = after(ending, site);
      if (frequency == Frequency.EACH_RECORD) {
        return frequency;
      }
      most = most == null || frequency == Frequency.NOW_AND_THEN ? frequency : most;
    }
    return Objects.requireNonNullElse(most, Frequency.NOW_AND_THEN);
  }

  /** Null where the budget is spent. */
  private @Nullable Frequency after(Ending first, Site site) {
    Call call = site.call();
    NextRecord second = successorsOf(first, null);
    if (second == null) {
      return null;
    }
    Confidence again = second.makes(call);
    if (again != Confidence.UNFOUNDED) {
      return again == Confidence.CERTAIN ? Frequency.EACH_RECORD : Frequency.NOW_AND_THEN;
    }
    if (second.endings().stream().noneMatch(ending -> ending.hasDecided(site.frame()))) {
      // Its body runs as often as the call that leads to it, which is judged by itself.
      return Frequency.EACH_RECORD;
    }
    for (Ending ending : second.endings()) {
      NextRecord third =
          ending.legacy().changes().equals(first.legacy().changes())
                  || ending.course().failsTheJob()
              ? null
              : successorsOf(ending, first);
      if (third != null && third.makes(call) != Confidence.UNFOUNDED) {
        return Frequency.NOW_AND_THEN;
      }
    }
    return Frequency.ONCE;
  }

  private @Nullable NextRecord successorsOf(Ending ending, @Nullable Ending earlier) {
    return successors
        .computeIfAbsent(
            List.of(ending.legacy(), earlier == null),
            unused -> Optional.ofNullable(execution.after(ending, earlier)).map(NextRecord::new))
        .orElse(null);
  }
}
