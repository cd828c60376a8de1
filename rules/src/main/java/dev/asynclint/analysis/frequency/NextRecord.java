package dev.asynclint.analysis.frequency;

import dev.asynclint.analysis.confidence.Assumption;
import dev.asynclint.analysis.confidence.Confidence;
import dev.asynclint.analysis.confidence.Guesses;
import dev.asynclint.analysis.confidence.Harm;
import dev.asynclint.analysis.exec.Ending;
import dev.asynclint.model.Call;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** All the ways in which the record after some ending can go. */
final class NextRecord {
  private final List<Ending> endings;

  /** Most calls rest on the same few guesses, so each set of them is weighed once. */
  private final IdentityHashMap<Guesses, Guesses> bearingOnState = new IdentityHashMap<>();

  private final Map<Set<Guesses>, Confidence> weighed = new HashMap<>();

  NextRecord(List<Ending> endings) {
    this.endings = endings;
  }

  List<Ending> endings() {
    return endings;
  }

  /** How surely it makes the call. */
  Confidence makes(Call call) {
    Set<Guesses> ways = new LinkedHashSet<>();
    for (Ending ending : endings) {
      for (Guesses all : ending.guessesFor(call)) {
        Guesses bearing =
            bearingOnState.computeIfAbsent(
                all,
                unused ->
                    all.only(
                        guess ->
                            guess.assumption() == Assumption.STATE_THAT_CHANGED
                                || guess.assumption() == Assumption.SPOILT_SET_UP));
        if (bearing.isNone()) {
          return Confidence.CERTAIN;
        }
        ways.add(bearing);
      }
    }

    return weighed.computeIfAbsent(
        ways, unused -> ways.stream().reduce(Guesses.NEVER, Guesses::or).confidenceIn(Harm.WAIT));
  }
}
