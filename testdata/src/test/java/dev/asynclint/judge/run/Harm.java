package dev.asynclint.judge.run;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What a run can show, and the rules whose findings answer it. */
public enum Harm {
  /** A run cannot tell a path that forgets the result from a failure that is lost. */
  LEFT_OPEN("AsyncResultNotCompleted", "AsyncFailureIgnored"),
  OUTPUT_LOST("AsyncResultCompletedTwice"),
  NULL_RESULT("AsyncNullResult"),
  CHANGED_AFTER_COMPLETION("AsyncResultReused"),
  OPERATOR_BLOCKED("AsyncBlockingCall"),
  OPERATOR_JOINS("AsyncFutureJoin"),
  CALLBACK_WAITS("AsyncBlockingCallback"),
  POOL_WAITS("AsyncThreadPoolWrapper");

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
  private final List<String> rules;

  Harm(String... rules) {
    this.rules = List.of(rules);
  }

  public List<String> rules() {
    return rules;
  }

  public static Optional<Harm> answeredBy(String rule) {
    return Stream.of(values()).filter(harm -> harm.rules.contains(rule)).findFirst();
  }
}
