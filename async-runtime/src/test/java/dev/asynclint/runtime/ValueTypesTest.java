package dev.asynclint.runtime;

import static com.google.common.truth.Truth.assertThat;

import dev.asynclint.runtime.OperatorSettings.Mode;
import dev.asynclint.runtime.testkit.Problem;
import dev.asynclint.runtime.testkit.Run;
import dev.asynclint.runtime.testkit.Scenario;
import java.lang.reflect.Constructor;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The public value types compare and print as records do. */
class ValueTypesTest {
  /** Two sets of constructor arguments that differ in each place, and the text of the first. */
  record Sample(Class<?> type, List<?> arguments, List<?> others, String text) {}

  static Stream<Sample> samples() {
    OperatorMetrics metrics = new OperatorMetrics();
    return Stream.of(
        new Sample(
            Element.Value.class,
            Arrays.asList(null, 1L),
            List.of("tea", 2L),
            "Value[value=null, timestamp=1]"),
        new Sample(Element.Watermark.class, List.of(1L), List.of(2L), "Watermark[timestamp=1]"),
        new Sample(
            Event.class,
            List.of(1L, Event.Kind.INVOKED, 2L),
            List.of(3L, Event.Kind.EMITTED, 4L),
            "Event[nanos=1, kind=INVOKED, record=2]"),
        new Sample(
            Snapshot.class,
            List.of(List.of(), Map.of()),
            List.of(List.of(new Element.Watermark<>(1)), Map.of("seen", List.of())),
            "Snapshot[pending=[], functionState={}]"),
        new Sample(
            Problem.class,
            List.of(Problem.Kind.JOB_FAILED, "why"),
            List.of(Problem.Kind.THREADS_LEFT, "which"),
            "JOB_FAILED: why"),
        new Sample(
            Run.Request.class,
            List.of("tea", 1L, 2L, false, 3),
            List.of("jam", 4L, 5L, true, 6),
            "Request[key=tea, sentNanos=1, answeredNanos=2, failed=false, inFlight=3]"),
        new Sample(
            Run.class,
            Arrays.asList(
                Mode.ORDERED,
                Scenario.SLOW,
                List.of("tea"),
                null,
                List.of(),
                List.of(),
                List.of(),
                metrics),
            List.of(
                Mode.UNORDERED,
                Scenario.LATE,
                List.of("jam"),
                new IllegalStateException(),
                List.of(new Problem(Problem.Kind.JOB_FAILED, "why")),
                List.of(new Event(1, Event.Kind.INVOKED, 1)),
                List.of(new Run.Request("jam", 1, 2, false, 1)),
                new OperatorMetrics()),
            "Run[mode=ORDERED, scenario=SLOW, outputs=[tea], failure=null, problems=[], trace=[], requests=[], metrics="
                + metrics
                + "]"));
  }

  @ParameterizedTest
  @MethodSource("samples")
  void everyPartCountsAndIsPrinted(Sample sample) throws ReflectiveOperationException {
    Constructor<?> constructor = sample.type().getConstructors()[0];
    Object value = constructor.newInstance(sample.arguments().toArray());
    Object twin = constructor.newInstance(sample.arguments().toArray());

    assertThat(value).isEqualTo(twin);
    assertThat(value.hashCode()).isEqualTo(twin.hashCode());
    assertThat(value.toString()).isEqualTo(sample.text());
    for (int part = 0; part < sample.arguments().size(); part++) {
      Object[] changed = sample.arguments().toArray();
      changed[part] = sample.others().get(part);
      assertThat(value).isNotEqualTo(constructor.newInstance(changed));
    }
  }
}
