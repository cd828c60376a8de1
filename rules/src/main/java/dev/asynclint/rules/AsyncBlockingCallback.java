package dev.asynclint.rules;

import com.google.auto.service.AutoService;
import dev.asynclint.Finding;
import dev.asynclint.Level;
import dev.asynclint.Rule;
import dev.asynclint.analysis.EntryAnalysis;
import dev.asynclint.analysis.FunctionAnalysis;
import dev.asynclint.analysis.blocking.Wait;
import dev.asynclint.analysis.graph.Search;
import dev.asynclint.analysis.graph.ThreadContext;
import dev.asynclint.analysis.trace.Trace;
import dev.asynclint.model.Span;
import java.util.ArrayList;
import java.util.List;

/** A call that blocks, or waits for a future, in the callback of a non-blocking client. */
@AutoService(Rule.class)
public final class AsyncBlockingCallback implements Rule.OnFunctions {
  public static final String SUMMARY = "A callback blocks the client's thread";

  @Override
  public Level level() {
    return Level.WARNING;
  }

  @Override
  public String summary() {
    return SUMMARY;
  }

  @Override
  public List<Finding> check(FunctionAnalysis analysis) {
    List<Finding> findings = new ArrayList<>();
    for (EntryAnalysis entry : analysis.entryPoints()) {

      for (Search.Hit<Wait> hit :
          analysis.blocking(entry).on(ThreadContext.Plain.CALLBACK, wait -> true)) {
        List<Trace.Step> steps = hit.trace().steps();
        Span place = analysis.function().placeOf(steps);

        findings.add(
            new Finding(
                Level.WARNING,
                place,
                "a callback "
                    + (hit.doubtful() ? "may make" : "makes")
                    + " the client's thread wait for "
                    + hit.what().what(),
                steps,
                hit.what().isJoin()
                    ? "That thread serves no other response meanwhile; if it is the one to complete the future, it waits for ever."
                    : "That thread serves no other response meanwhile, so requests finish one at a time.",
                hit.what().isJoin()
                    ? "chain the second request with thenCompose"
                    : "use " + hit.what().instead()));
      }
    }
    return findings;
  }
}
