package dev.asynclint.analysis.exec;

import dev.asynclint.analysis.confidence.Assumption;
import dev.asynclint.analysis.confidence.Confidence;
import dev.asynclint.analysis.confidence.Guesses;
import dev.asynclint.analysis.confidence.Harm;
import dev.asynclint.analysis.function.UserFunction;
import dev.asynclint.analysis.graph.Site;
import dev.asynclint.analysis.symbolic.Term;
import dev.asynclint.analysis.trace.Trace;
import dev.asynclint.model.Body;
import dev.asynclint.model.Call;
import dev.asynclint.model.Field;
import dev.asynclint.model.Span;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What the paths of one record have shown. Each harm is kept once, with the guesses of all ways to
 * it.
 */
public final class Observations {
  /** Two completions on one path; in a loop they are the same call. */
  public record Repeat(Witness first, Witness second, boolean doubtful) {}

  /**
   * A completion, or the stage that feeds it, and whether the null is an element or the collection.
   */
  public record NullResult(Witness completion, boolean isElement, boolean doubtful) {}

  /** A completion, and the change that can come after it. */
  public record LateFill(Witness completion, Site change) {}

  private record Seen<T>(T what, Guesses guesses) {}

  private record Blamed(Gap gap, Trace cause, Guesses guesses, Guesses doubts) {}

  private final UserFunction function;
  private final Map<Object, Blamed> gaps = new LinkedHashMap<>();
  private final Map<Object, Seen<Repeat>> repeats = new LinkedHashMap<>();
  private final Map<Object, Seen<NullResult>> nulls = new LinkedHashMap<>();
  private final Map<Object, Seen<LateFill>> lateFills = new LinkedHashMap<>();
  private final Map<Object, Seen<Drop>> drops = new LinkedHashMap<>();
  private final Set<Object> completedWithValues = new HashSet<>();
  private final Map<Object, Confidence> evidenceOfNull = new HashMap<>();
  private final Map<Site, Field> sharedResults = new LinkedHashMap<>();
  private final Set<Call> untold = new HashSet<>();
  private final Set<Span> servingAnswered = new HashSet<>();
  final Set<Body> entered = new HashSet<>();
  final Set<Body> skipped = new HashSet<>();
  final Set<Call> reached = new HashSet<>();
  final Map<Object, Guesses> pendingJoins = new HashMap<>();
  boolean isExhaustive = true;
  private boolean endsARequest;

  private final boolean isTimeout;

  Observations(UserFunction function, boolean isTimeout) {
    this.isTimeout = isTimeout;
    this.function = function;
  }

  /**
   * The overrides take the place of rows of the table, where the function as a whole knows better.
   */
  public List<Defect> defects(Map<Assumption, Confidence> overrides) {
    Map<Object, Defect> defects = new LinkedHashMap<>();
    for (Blamed blamed : gaps.values()) {
      Gap gap = blamed.gap();
      Harm harm = gap.kind() == Defect.Kind.LEFT_OPEN ? Harm.LEFT_OPEN : Harm.FAILURE_LOST;
      Function<Assumption, Confidence> table =
          assumption -> overrides.getOrDefault(assumption, assumption.confidenceIn(harm));
      boolean servesAMarker = servingAnswered.contains(gap.statement());
      Guesses guesses =
          isTimeout && endsARequest
              ? blamed.guesses().and(Assumption.LEFT_TO_THE_REQUEST)
              : blamed.guesses();
      Confidence confidence =
          guesses
              .confidence(guess -> table.apply(guess.assumption()))
              .and(
                  blamed
                      .doubts()
                      .confidence(
                          guess ->
                              table.apply(
                                  servesAMarker
                                      ? besideAMarker(guess.assumption())
                                      : guess.assumption())));
      if (confidence != Confidence.UNFOUNDED) {
        defects.merge(
            List.of(gap.kind(), placeOf(gap.trace()), gap.onFailure()),
            new Defect(
                gap.kind(),
                gap.fact(),
                gap.trace(),
                confidence == Confidence.LIKELY,
                gap.onFailure(),
                gap.kind() == Defect.Kind.FAILURE_LOST ? blamed.cause() : Trace.EMPTY),
            (one, other) -> (one.doubtful() && !other.doubtful()) ? other : one);
      }
    }
    return defects.values().stream()
        .sorted(Comparator.comparing(defect -> !defect.onFailure()))
        .toList();
  }

  public boolean leavesOpen() {
    return !gaps.isEmpty();
  }

  /** Whether the result is left open on a path that rests on the assumption. */
  public boolean leavesOpenOn(Assumption assumption) {
    return gaps.values().stream()
        .anyMatch(blamed -> blamed.guesses().restOn(guess -> guess.assumption() == assumption));
  }

  private static Assumption besideAMarker(Assumption assumption) {
    return assumption == Assumption.NO_ANSWER
        ? Assumption.NULL_BESIDE_A_MARKER
        : assumption == Assumption.UNLIKELY_NULL
            ? Assumption.UNLIKELY_NULL_BESIDE_A_MARKER
            : assumption;
  }

  public List<Repeat> repeats() {
    return founded(
        repeats,
        Harm.COMPLETED_TWICE,
        (repeat, doubtful) -> new Repeat(repeat.first(), repeat.second(), doubtful));
  }

  /** Where the same call also gets real values, it depends on what shows the value to be null. */
  public List<NullResult> nulls() {
    List<NullResult> found = new ArrayList<>();
    nulls.forEach(
        (place, seen) -> {
          Confidence confidence =
              seen.guesses()
                  .confidenceIn(Harm.NULL_RESULT)
                  .and(
                      completedWithValues.contains(place)
                          ? Objects.requireNonNull(evidenceOfNull.get(place))
                          : Confidence.CERTAIN);
          if (confidence != Confidence.UNFOUNDED) {
            found.add(
                new NullResult(
                    seen.what().completion(),
                    seen.what().isElement(),
                    confidence == Confidence.LIKELY));
          }
        });
    return found;
  }

  /** In a loop, the second completion is the fault. */
  public List<LateFill> lateFills() {
    return lateFills.values().stream()
        .filter(seen -> seen.guesses().confidenceIn(Harm.WRONG_OUTPUT) == Confidence.CERTAIN)
        .map(Seen::what)
        .filter(
            fill ->
                repeats.values().stream()
                    .noneMatch(
                        seen ->
                            seen.what().first().site().call() == fill.completion().site().call()))
        .toList();
  }

  /** The completions that are given a field's collection, which the record has just changed. */
  public Map<Site, Field> sharedResults() {
    return sharedResults;
  }

  public List<Drop> drops() {
    return founded(drops, Harm.WRONG_OUTPUT, (drop, doubtful) -> drop);
  }

  /** Whether the completion answers a failure or a timeout of which nobody is told. */
  public boolean answersUntold(Site completion) {
    return untold.contains(completion.call());
  }

  private static <T> List<T> founded(
      Map<Object, Seen<T>> all, Harm harm, BiFunction<T, Boolean, T> graded) {
    List<T> found = new ArrayList<>();
    for (Seen<T> seen : all.values()) {
      Confidence confidence = seen.guesses().confidenceIn(harm);
      if (confidence != Confidence.UNFOUNDED) {
        found.add(graded.apply(seen.what(), confidence == Confidence.LIKELY));
      }
    }
    return found;
  }

  void defect(Gap gap, Trace cause, Guesses guesses, Guesses doubts) {
    gaps.merge(
        List.of(gap.kind(), gap.fact(), placeOf(gap.trace()), gap.onFailure()),
        new Blamed(gap, cause, guesses, doubts),
        (one, other) ->
            new Blamed(
                one.gap(),
                one.cause().length() == 0 ? cause : one.cause(),
                one.guesses().or(guesses),
                one.doubts().or(doubts)));
  }

  void repeat(Witness first, Witness second, Guesses guesses) {
    Seen<Repeat> mirrored = repeats.get(placeOf(first.trace()));
    if (mirrored != null
        && first.site() != second.site()
        && mirrored.what().first().site() == second.site()) {
      // The same race, in the other order.
      return;
    }
    see(repeats, second, new Repeat(first, second, false), guesses);
  }

  /** Whether the null is an element; null where there is none. */
  void completeWith(
      Witness completion, @Nullable Boolean isElement, @Nullable Term value, Guesses guesses) {
    if (isElement == null || value == null) {
      completedWithValues.add(placeOf(completion.trace()));
      return;
    }
    Confidence evidence =
        value.isConstant() || value.head() == Machine.Role.MISSING
            ? Confidence.CERTAIN
            : UnseenCalls.isAProperty(value) ? Confidence.UNFOUNDED : Confidence.LIKELY;
    evidenceOfNull.merge(
        placeOf(completion.trace()), evidence, BinaryOperator.minBy(Comparator.naturalOrder()));
    see(nulls, completion, new NullResult(completion, isElement, false), guesses);
  }

  void lateFill(Witness completion, Site change, Guesses guesses) {
    see(lateFills, completion, new LateFill(completion, change), guesses);
  }

  void drop(Drop drop, Guesses guesses) {
    see(drops, drop.place(), drop, guesses);
  }

  void share(Site completion, Field field) {
    sharedResults.putIfAbsent(completion, field);
  }

  void answerUntold(Site completion) {
    untold.add(completion.call());
  }

  /** A statement is run on a path that has already completed the result. */
  void serveAnswered(Span statement) {
    servingAnswered.add(statement);
  }

  /** Something is completed or cancelled that outlives the call. */
  void endARequest() {
    endsARequest = true;
  }

  void enter(Body body) {
    entered.add(body);
  }

  void reach(Call call) {
    reached.add(call);
  }

  void join(Site site, boolean isPending, Guesses guesses) {
    for (Object key : List.of(site, site.call())) {
      pendingJoins.merge(key, isPending ? guesses : Guesses.NEVER, Guesses::or);
    }
  }

  /** Some path has not been followed, so a call that was not reached may still run. */
  void leaveOut() {
    isExhaustive = false;
  }

  private <T> void see(Map<Object, Seen<T>> all, Witness place, T what, Guesses guesses) {
    all.merge(
        placeOf(place.trace()),
        new Seen<>(what, guesses),
        (one, other) -> new Seen<>(one.what(), one.guesses().or(guesses)));
  }

  /** The routes to one finding can double with each call. */
  private Object placeOf(Trace trace) {
    List<Trace.Step> steps = trace.steps();
    return List.of(
        steps.get(steps.size() - 1).span(), Optional.ofNullable(function.deepestOwn(steps)));
  }
}
