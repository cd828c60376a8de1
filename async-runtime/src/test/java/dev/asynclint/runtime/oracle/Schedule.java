package dev.asynclint.runtime.oracle;

import dev.asynclint.runtime.OperatorSettings.Mode;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/**
 * A generated run: the operator's settings, what arrives when, and how each call is answered.
 *
 * @param retries null for none
 * @param scripts by record, from 0
 */
record Schedule(
    Mode mode,
    int capacity,
    long timeout,
    RetryPlan retries,
    List<Step> steps,
    List<Script> scripts) {
  /** Which of Flink's strategies to build. */
  record RetryPlan(
      int attempts, long delay, boolean exponential, boolean onEmpty, boolean onFailure) {}

  /** What the task does next; the number is a record, a timestamp, a time or a capacity. */
  record Step(Kind kind, int number) {
    enum Kind {
      RECORD,
      WATERMARK,
      WAIT,
      SNAPSHOT,
      /** Fail over to the last snapshot. */
      RESTORE
    }
  }

  /** One thing that the function does with a result. */
  enum Act {
    ONE,
    TWO,
    EMPTY,
    SUPPLIED,
    SUPPLIER_THROWS,
    NULL,
    FAIL,
    THROW,
    /** Holds the operator thread. */
    BLOCK,
    /** Flink's own timeout. */
    DEFAULT
  }

  /** An act, after so many milliseconds; at once for 0. */
  record Move(Act act, int delay) {}

  /** The moves of each invocation, of which the last repeats, and those of timeout. */
  record Script(List<List<Move>> invocations, List<Move> timeout) {}

  static Schedule generate(long seed) {
    return new Generator(new SplittableRandom(seed)).schedule();
  }

  private static final class Generator {
    private final SplittableRandom random;
    private final int hazardPercent;
    private final boolean retries;

    Generator(SplittableRandom random) {
      this.random = random;
      // Most runs must get far, so most have few fatal moves or none.
      this.hazardPercent = random.nextInt(3) * random.nextInt(8);
      this.retries = random.nextInt(5) < 2;
    }

    Schedule schedule() {
      List<Step> steps = new ArrayList<>();
      List<Script> scripts = new ArrayList<>();
      for (int i = random.nextInt(5, 45); i > 0; i--) {
        int roll = random.nextInt(100);
        if (roll < 52) {
          steps.add(new Step(Step.Kind.RECORD, scripts.size()));
          scripts.add(script());
        } else if (roll < 66) {
          steps.add(new Step(Step.Kind.WATERMARK, steps.size()));
        } else if (roll < 86) {
          steps.add(new Step(Step.Kind.WAIT, random.nextInt(30)));
        } else {
          steps.add(
              new Step(roll < 95 ? Step.Kind.SNAPSHOT : Step.Kind.RESTORE, random.nextInt(1, 9)));
        }
      }
      long timeout =
          chance(2) ? Long.MAX_VALUE : !retries && chance(20) ? 0 : random.nextInt(10, 120);
      RetryPlan plan =
          !retries
              ? null
              : new RetryPlan(
                  random.nextInt(1, 4), random.nextInt(1, 25), chance(40), chance(70), chance(80));
      return new Schedule(Mode.ORDERED, random.nextInt(1, 9), timeout, plan, steps, scripts);
    }

    private Script script() {
      List<Move> timeout = chance(hazardPercent) ? List.of(new Move(Act.DEFAULT, 0)) : moves(70);
      return new Script(List.of(moves(25), moves(25), moves(25)), timeout);
    }

    private List<Move> moves(int atOncePercent) {
      List<Move> moves = new ArrayList<>();
      if (chance(4)) {
        moves.add(new Move(Act.BLOCK, random.nextInt(1, 80)));
      }
      for (int i = chance(hazardPercent) ? 0 : chance(12) ? 2 : 1; i > 0; i--) {
        Act act = act();
        moves.add(
            new Move(act, act == Act.THROW || chance(atOncePercent) ? 0 : random.nextInt(1, 70)));
      }
      return moves;
    }

    private Act act() {
      if (chance(hazardPercent)) {
        return List.of(Act.FAIL, Act.THROW, Act.NULL, Act.SUPPLIER_THROWS).get(random.nextInt(4));
      }
      return retries && chance(8)
          ? Act.FAIL
          : List.of(Act.ONE, Act.ONE, Act.TWO, Act.SUPPLIED, Act.EMPTY, Act.EMPTY)
              .get(random.nextInt(6));
    }

    private boolean chance(int percent) {
      return random.nextInt(100) < percent;
    }
  }

  Schedule in(Mode newMode) {
    return new Schedule(newMode, capacity, timeout, retries, steps, scripts);
  }
}
