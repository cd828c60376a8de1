package dev.asynclint.runtime.testkit;

import static com.google.common.truth.Truth.assertThat;

import dev.asynclint.runtime.Event;
import dev.asynclint.runtime.OperatorSettings.Mode;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DiagnosisTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"3 | record 3 (c) completed", "5 | record 3 (c) and 2 more completed"})
  void onlyTheFirstRecordsAreNamed(int records, String names) {
    List<Event> trace =
        LongStream.rangeClosed(1, records)
            .mapToObj(record -> new Event(0, Event.Kind.RESULT_DROPPED, record))
            .toList();

    assertThat(problems(Scenario.SLOW, trace, 0).toString()).contains(names);
  }

  @ParameterizedTest
  @CsvSource({"9, 1", "10, 0"})
  void onlyAResponseThatIsStillOutExcusesATimeout(long answeredNanos, int problems) {
    assertThat(
            problems(Scenario.LATE, List.of(new Event(10, Event.Kind.TIMED_OUT, 1)), answeredNanos))
        .hasSize(problems);
  }

  @ParameterizedTest
  @CsvSource({"1, 0", "2, 1"})
  void soDoesARetryOfTheSameRecord(long retried, int problems) {
    List<Event> trace =
        List.of(
            new Event(1, Event.Kind.RETRY_SCHEDULED, retried),
            new Event(10, Event.Kind.TIMED_OUT, 1));

    assertThat(problems(Scenario.SLOW, trace, 0)).hasSize(problems);
  }

  private static List<Problem> problems(Scenario scenario, List<Event> trace, long answeredNanos) {
    Run<String> run =
        new Run<>(
            Mode.ORDERED,
            scenario,
            List.of(),
            null,
            List.of(),
            trace,
            List.of(new Run.Request("a", 0, answeredNanos, false, 1)),
            null);
    return new Diagnosis<>(
            run, new Fault(scenario, null, 1), List.of("a", "b", "c", "d", "e"), new Journal())
        .conclude(null, List.of(), true)
        .problems();
  }
}
