package dev.asynclint.fixes;

import dev.asynclint.Fix;
import dev.asynclint.analysis.EntryAnalysis;
import dev.asynclint.analysis.FunctionAnalysis;
import dev.asynclint.analysis.function.AsyncFunctions;
import dev.asynclint.analysis.value.Frame;
import dev.asynclint.analysis.value.Scope;
import dev.asynclint.model.Names;
import dev.asynclint.model.Node;
import dev.asynclint.model.Stmt;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The statements that can settle a result, in one frame, where the code has no value for it. */
record Answers(String result, Frame frame, EntryAnalysis entry, FunctionAnalysis analysis) {
  static final String PASSING = "pass the failure to completeExceptionally";

  /**
   * Writes statements, and adds what they need to the draft.
   *
   * @param statements gives null where it cannot
   */
  record Answer(String title, Fix.Grade grade, Function<Draft, @Nullable String> statements) {
    Answer as(String newTitle, Fix.Grade newGrade) {
      return new Answer(newTitle, newGrade, statements);
    }

    Answer within(String newTitle, UnaryOperator<String> template) {
      return new Answer(
          newTitle,
          grade,
          statements.<@Nullable String>andThen(
              inner -> inner == null ? null : template.apply(inner)));
    }
  }

  static String timedOut(String result, Draft draft) {
    return "%s.completeExceptionally(new %s(\"The request timed out\"));"
        .formatted(result, draft.type("java.util.concurrent.TimeoutException"));
  }

  /** The fix that puts the answer in its place; none where it cannot be written. */
  List<Fix> write(Answer answer, BiConsumer<Draft, String> place) {
    Draft draft = new Draft(frame.code().owner(), analysis.scope());
    String statements = answer.statements().apply(draft);
    if (statements == null) {
      return List.of();
    }
    place.accept(draft, statements);
    return draft.fix(answer.title(), answer.grade());
  }

  Answer passing(String failure) {
    return new Answer(PASSING, Fix.Grade.UNSAFE, draft -> passes(failure));
  }

  /** For a place that a success can reach too. */
  Answer passingAny(String failure, Answer otherwise) {
    return otherwise.within(
        "pass a failure to completeExceptionally, or else " + otherwise.title(),
        statements ->
            "if (%s != null) {\n\t%s\n} else {\n%s\n}"
                .formatted(failure, passes(failure), Draft.indented(statements)));
  }

  Answer failing() {
    return new Answer(
        "fail the job here",
        Fix.Grade.UNSAFE,
        draft ->
            entry.entryPoint().isTimeout()
                ? timedOut(result, draft)
                : passes("new IllegalStateException(\"No result for the record\")"));
  }

  /** The same, for a path that has left its records to their timeout so far. */
  Answer failingSooner() {
    Answer failing = failing();
    return failing.as(
        Safety.titleOfFailing(failing.title(), entry, analysis),
        Safety.ofFailingOnAMiss(entry, analysis));
  }

  Answer nothing() {
    boolean isScalar = analysis.function().type().isA(AsyncFunctions.SCALAR_FUNCTION);
    return new Answer(
        (isScalar ? "complete with SQL NULL" : "drop the record") + ", and count it in a metric",
        Fix.Grade.MANUAL,
        draft -> {
          String count =
              Metrics.count(isScalar ? "nullResults" : "droppedRecords", frame, analysis, draft);
          return count == null
              ? null
              : "%s\n%s.complete(%s);"
                  .formatted(
                      count,
                      result,
                      isScalar ? "null" : draft.type("java.util.Collections") + ".emptyList()");
        });
  }

  private String passes(String failure) {
    return result + ".completeExceptionally(" + failure + ");";
  }

  /**
   * An expression for the failure that the code at the node is handling; null if there is none in
   * sight.
   */
  static @Nullable String failureAt(Node node, Frame frame, Scope scope) {
    Stmt.Catch clause = new Nesting(frame, scope).catchAround(node);
    Stream<String> given =
        frame.body().parameters().stream()
            .flatMap(
                parameter ->
                    parameter.type().isA(Names.THROWABLE)
                        ? Stream.of(parameter.name())
                        : scope.catalogue().isOutcome(parameter.type())
                            ? Stream.of(parameter + ".cause()")
                            : Stream.empty());
    return (clause != null ? Stream.of(clause.exception().name()) : given)
        .filter(name -> !name.equals("_"))
        .findFirst()
        .orElse(null);
  }
}
