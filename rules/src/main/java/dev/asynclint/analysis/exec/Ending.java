package dev.asynclint.analysis.exec;

import dev.asynclint.analysis.confidence.Assumption;
import dev.asynclint.analysis.confidence.Guesses;
import dev.asynclint.analysis.symbolic.Term;
import dev.asynclint.analysis.value.Frame;
import dev.asynclint.model.Call;
import dev.asynclint.model.Closure;
import dev.asynclint.model.Field;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a record leaves for the next, and the calls that the paths to that have made. */
public final class Ending {
  private static final Set<Assumption> SETBACKS =
      EnumSet.of(
          Assumption.FAILURE,
          Assumption.NO_ANSWER,
          Assumption.NO_ROUND,
          Assumption.NO_ROUND_THOUGH_COUNTED);

  /**
   * The state that outlives the record.
   *
   * @param changes what the record has written there and some choice turns on
   * @param knowledge what it has found out about the rest
   */
  public record Legacy(Map<Term, Map<Object, Term>> changes, Object knowledge) {}

  /**
   * How the record has fared.
   *
   * @param failsTheJob whether it ends with an exception, or with a result that has failed
   * @param setbacks how many kinds of thing have failed, or have come back empty, on the way
   */
  public record Course(boolean failsTheJob, long setbacks) {}

  final State state;
  private final Legacy legacy;
  private final Course course;
  private final Observations record;
  private History history;
  private @Nullable Map<Call, List<Guesses>> calls;

  Ending(State state, boolean fails, Set<Object> tested, Observations record) {
    this.record = record;
    this.state = state;
    this.history = state.history;
    Guesses guesses = state.guesses;
    // A loop that was cut short would have gone on, and not come to the failure.
    boolean failsTheJob =
        fails && !guesses.restOn(guess -> guess.assumption() == Assumption.UNCOUNTED_ROUNDS);
    this.course =
        new Course(
            failsTheJob,
            fails
                ? Integer.MAX_VALUE
                : guesses.fewest(guess -> SETBACKS.contains(guess.assumption())));
    Map<Term, Map<Object, Term>> changes = new LinkedHashMap<>();
    Merger.sharedPartOf(state)
        .forEach(
            (object, slots) ->
                slots.forEach(
                    (slot, value) -> {
                      if (tested.contains(slot instanceof Field ? slot : object)) {
                        changes
                            .computeIfAbsent(object, unused -> new LinkedHashMap<>())
                            .put(slot, value);
                      }
                    }));
    this.legacy =
        new Legacy(
            changes,
            changes.isEmpty()
                ? Map.of()
                : state
                    .facts
                    .about(
                        term ->
                            term.is(Term.Trait.SHARED)
                                && !term.is(Term.Trait.OF_THE_RECORD)
                                && !term.is(Term.Trait.VARYING)
                                && term.any(part -> isChanged(part, changes)))
                    .asKey());
  }

  private static boolean isChanged(Term place, Map<Term, Map<Object, Term>> changes) {
    return !place.operands().isEmpty()
        && (changes.containsKey(place)
            || changes.getOrDefault(place.operand(0), Map.of()).containsKey(place.head()));
  }

  /** One for each legacy and course. */
  static List<Ending> distinct(List<Ending> all) {
    Map<Object, Ending> distinct = new LinkedHashMap<>();
    for (Ending ending : all) {
      Ending kept =
          distinct.computeIfAbsent(List.of(ending.legacy, ending.course), unused -> ending);
      kept.history = kept.history.or(ending.history);
    }
    return List.copyOf(distinct.values());
  }

  public Legacy legacy() {
    return legacy;
  }

  public Course course() {
    return course;
  }

  public Set<Call> calls() {
    return guessesByCall().keySet();
  }

  /**
   * Whether its record has run the frame, or has run the code around a local function and passed it
   * by.
   */
  public boolean hasDecided(Frame frame) {
    boolean isLocal =
        frame.code() instanceof Closure || frame.code().owner().enclosingMethod() != null;
    Frame around = isLocal && !record.skipped.contains(frame.body()) ? frame.enclosing() : null;
    return record.entered.contains(frame.body())
        || (around != null && record.entered.contains(around.body()));
  }

  /** The guesses of each path that makes the call. */
  public List<Guesses> guessesFor(Call call) {
    return guessesByCall().getOrDefault(call, List.of());
  }

  private Map<Call, List<Guesses>> guessesByCall() {
    if (calls == null) {
      calls = history.calls();
    }
    return calls;
  }
}
