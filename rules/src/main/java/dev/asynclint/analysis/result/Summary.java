package dev.asynclint.analysis.result;

import dev.asynclint.analysis.flow.Exit;
import dev.asynclint.analysis.flow.Trace;
import dev.asynclint.analysis.value.Frame;
import dev.asynclint.model.Span;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What one frame does with a result that is open when it starts.
 *
 * @param openExits the returns and exceptions that leave it open
 * @param settles whether some path completes it or hands it on
 * @param defects those of the handlers that it sets going, which nothing later can mend
 */
record Summary(Frame frame, List<Exit<Open>> openExits, boolean settles, List<Defect> defects) {
  static Summary settled(Frame frame) {
    return new Summary(frame, List.of(), true, List.of());
  }

  /**
   * The faults, were nothing to run after this frame.
   *
   * @param name what to call the frame where no single place is to blame
   */
  List<Defect> leaks(String name) {
    Set<Defect> leaks = new LinkedHashSet<>();
    for (Exit<Open> exit : openExits) {
      if (exit.reason() instanceof Exit.Returned) {
        Open open = exit.path().state();
        boolean doubtful = open.doubtful() || exit.path().blurred();
        for (Defect gap :
            open.handlerGaps().isEmpty() ? List.of(own(open, name)) : open.handlerGaps()) {
          leaks.add(gap.weakened(doubtful, open.onFailure()));
        }
      }
    }
    return List.copyOf(leaks);
  }

  /** The exceptions that are expected to leave the frame with the result open. */
  Stream<Exit.Thrown> expectedExceptions() {
    return openExits.stream()
        .map(Exit::reason)
        .filter(reason -> reason instanceof Exit.Thrown thrown && thrown.expected())
        .map(Exit.Thrown.class::cast);
  }

  private Defect own(Open open, String name) {
    Open.Gap gap = open.gap();
    if (gap != null) {
      return Defect.leftOpen(gap.fact(), gap.trace());
    }
    Span span = Objects.requireNonNull(frame.code().span());
    Trace end = Trace.of(new Trace.Step(frame.method(), span, "ends with the result open"));
    return Defect.leftOpen(name + " ends", end);
  }
}
