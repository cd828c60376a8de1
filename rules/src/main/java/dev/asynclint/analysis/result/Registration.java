package dev.asynclint.analysis.result;

import dev.asynclint.analysis.flow.Facts;
import dev.asynclint.analysis.graph.Site;
import dev.asynclint.model.Method;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A call that leaves the result to handlers that run later: a stage, a task or a callback. */
final class Registration {
  /**
   * What the handlers do when all goes well.
   *
   * @param settles whether they complete the result on some path
   * @param gaps the paths on which they do not
   * @param defects what goes wrong when the work fails
   */
  record Verdict(boolean settles, List<Defect> gaps, List<Defect> defects) {
    /** The state of the path that made the call; null if the handlers take care of the result. */
    @Nullable Open after(Open open) {
      if (settles) {
        return gaps.isEmpty() ? null : open.relyingOn(gaps);
      }
      return gaps.isEmpty()
          ? open
          : open.at(new Open.Gap(gaps.get(0).fact(), gaps.get(0).trace(), false));
    }
  }

  private final ResultFlow flow;
  private final Site site;
  private final HandlerRuns runs;

  Registration(ResultFlow flow, Site site, Facts facts) {
    this.flow = flow;
    this.site = site;
    this.runs = new HandlerRuns(flow, facts);
  }

  Verdict judge() {
    List<Summary> all = runs.onSuccess(site);
    List<Summary> settling = all.stream().filter(Summary::settles).toList();
    if (settling.isEmpty()) {
      return withoutSuccess(all);
    }
    List<Defect> defects = new ArrayList<>();
    settling.forEach(
        summary -> summary.defects().forEach(defect -> defects.add(defect.after(site.step()))));
    defects.addAll(new FailureRoute(flow, site, runs).defects(settling));
    List<Defect> gaps =
        settling.size() == 1 ? runs.leaks(site, settling.get(0), "the handler") : List.of();
    return new Verdict(true, gaps, defects);
  }

  private Verdict withoutSuccess(List<Summary> onSuccess) {
    boolean settlesOnFailure = runs.onFailure(site).stream().anyMatch(Summary::settles);
    if (!runs.isUnderstood(site)) {
      // Unseen code may call a lone handler of a Throwable with null, or any method of an object.
      boolean isObject =
          site.handlers().stream().anyMatch(handler -> handler.frame().code() instanceof Method);
      return new Verdict(
          isObject || (onSuccess.isEmpty() && settlesOnFailure), List.of(), List.of());
    }
    boolean toBlame = onSuccess.size() == 1 && settlesOnFailure;
    return new Verdict(
        false,
        toBlame ? runs.leaks(site, onSuccess.get(0), "the success handler") : List.of(),
        List.of());
  }
}
