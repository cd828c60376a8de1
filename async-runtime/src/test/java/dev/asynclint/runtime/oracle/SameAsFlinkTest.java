package dev.asynclint.runtime.oracle;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import dev.asynclint.runtime.Element;
import dev.asynclint.runtime.OperatorSettings.Mode;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Runs generated schedules through our operator and Flink's. {@code -Dschedules=N} sets how many.
 */
class SameAsFlinkTest {
  private static final int SCHEDULES = Integer.getInteger("schedules", 2_000);

  /** What the schedules must reach for the comparison to mean something. */
  private static final List<String> MILESTONES =
      List.of(
          "finished",
          "timeout",
          "last attempt",
          "refused null",
          "ended by a hang",
          "ended by failure",
          "ended by thrown",
          "ended by supplier",
          "TimeoutException",
          "NullPointerException");

  @ParameterizedTest
  @EnumSource(Mode.class)
  void everyScheduleHasTheSameOutcome(Mode mode) throws Exception {
    Map<String, Integer> reached = new TreeMap<>();
    for (int seed = 0; seed < SCHEDULES; seed++) {
      Schedule schedule = Schedule.generate(seed).in(mode);
      World flink = new World(schedule).play(FlinkSubject::new);

      World ours =
          new World(schedule)
              .play(
                  (world, m, capacity, timeout, retries) ->
                      new OurSubject(world, flink, m, capacity, timeout, retries));

      assertWithMessage("seed %s", seed)
          .that(String.join("\n", ours.log))
          .isEqualTo(String.join("\n", flink.log));
      String log = flink.log.toString();
      MILESTONES.stream()
          .filter(log::contains)
          .forEach(milestone -> reached.merge(milestone, 1, Integer::sum));
      reached.merge(
          "replayed records", flink.replays.stream().mapToInt(List::size).sum(), Integer::sum);
    }
    System.out.println(mode + ", " + SCHEDULES + " schedules reached " + reached);
    assertThat(reached.keySet()).containsAtLeastElementsIn(MILESTONES);
    assertThat(reached.get("finished")).isGreaterThan(SCHEDULES / 3);
    assertThat(reached.get("replayed records")).isGreaterThan(SCHEDULES / 3);
  }

  @Test
  void brokenOrderingIsCaught() throws Exception {
    assertCaught(
        Mode.ORDERED,
        flink ->
            (world, mode, capacity, timeout, retries) ->
                new OurSubject(world, flink, Mode.UNORDERED, capacity, timeout, retries));
  }

  @Test
  void aBrokenBarrierIsCaught() throws Exception {
    assertCaught(
        Mode.UNORDERED,
        flink ->
            (world, mode, capacity, timeout, retries) ->
                new OurSubject(world, flink, mode, capacity, timeout, retries) {
                  @Override
                  public void watermark(long timestamp) {
                    waitFor(0);
                    world.note("watermark " + timestamp);
                  }
                });
  }

  @ParameterizedTest
  @EnumSource(Mode.class)
  void aBrokenReplayIsCaught(Mode inMode) throws Exception {
    assertCaught(
        inMode,
        flink ->
            (world, mode, capacity, timeout, retries) ->
                new OurSubject(world, flink, mode, capacity, timeout, retries) {
                  @Override
                  List<Element<Integer>> toReplay(List<Element<Integer>> pending) {
                    return super.toReplay(pending.stream().skip(1).toList());
                  }
                });
  }

  private static void assertCaught(Mode mode, Function<World, Subject.Factory> broken)
      throws Exception {
    int differing = 0;
    for (int seed = 0; seed < 40; seed++) {
      Schedule schedule = Schedule.generate(seed).in(mode);
      World flink = new World(schedule).play(FlinkSubject::new);
      differing += new World(schedule).play(broken.apply(flink)).log.equals(flink.log) ? 0 : 1;
    }
    assertThat(differing).isGreaterThan(3);
  }
}
