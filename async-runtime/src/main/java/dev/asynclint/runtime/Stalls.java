package dev.asynclint.runtime;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Explains a wait that nothing can end. */
final class Stalls {
  private static final int MAX_NAMED = 5;

  private Stalls() {}

  static StalledException explain(List<? extends Slot<?, ?>> slots, String awaited) {
    List<Long> open = new ArrayList<>();
    boolean timedOut = false;
    for (Slot<?, ?> slot : slots) {
      if (slot instanceof Request<?, ?> request && !request.isDone()) {
        open.add(request.number());
        timedOut |= request.hasTimedOut();
      }
    }
    String named =
        open.stream().limit(MAX_NAMED).map(String::valueOf).collect(Collectors.joining(", "));
    String more = open.size() > MAX_NAMED ? " and " + (open.size() - MAX_NAMED) + " more" : "";
    String why =
        timedOut ? "timeout returned without completing the result" : "there is no timeout";
    return new StalledException(
        (open.size() == 1 ? "Record " : "Records ") + named + more + " never completed",
        "and " + why + ". Flink would wait for " + awaited + " for ever, with the job RUNNING.",
        open);
  }
}
