package dev.asynclint.analysis.exec;

import dev.asynclint.analysis.confidence.Assumption;
import dev.asynclint.analysis.ir.Block;
import dev.asynclint.analysis.ir.Instruction;
import dev.asynclint.analysis.ir.Terminator;
import dev.asynclint.analysis.symbolic.Term;
import dev.asynclint.model.Body;
import dev.asynclint.model.Stmt;
import dev.asynclint.model.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Runs one body along all its paths. Blocks are taken in order, and a loop round by round, so that
 * the paths that come to one block can be merged first.
 */
final class Interpreter {
  /** From this round on, a loop ends as soon as it may. */
  private static final int LAST_FREE_ROUND = 2;

  /**
   * A loop that has come this far runs once more, with its counters standing for any later round.
   */
  private static final int WIDENED_ROUND = 4;

  private static final int LAST_ROUND = WIDENED_ROUND + 1;

  /** A block, and the round of each loop around it. */
  record Position(Block block, List<Integer> rounds) implements Comparable<Position> {
    @Override
    public int compareTo(Position other) {
      for (int depth = 0; ; depth++) {
        int order = Integer.compare(numberAt(depth), other.numberAt(depth));
        if (order != 0 || depth == rounds.size() || depth == other.rounds.size()) {
          return order;
        }
        order = rounds.get(depth).compareTo(other.rounds.get(depth));
        if (order != 0) {
          return order;
        }
      }
    }

    private int numberAt(int depth) {
      return (depth < rounds.size() ? loops().get(depth).head() : block).number();
    }

    List<Block.Loop> loops() {
      return block.surroundings().loops();
    }

    int round() {
      return rounds.isEmpty() ? 0 : rounds.get(rounds.size() - 1);
    }

    Position inRound(int round) {
      return new Position(
          block,
          Stream.concat(rounds.stream().limit(rounds.size() - 1L), Stream.of(round)).toList());
    }

    Position goingTo(Block next) {
      List<Block.Loop> around = next.surroundings().loops();
      List<Integer> counts = new ArrayList<>(around.size());
      for (int depth = 0; depth < around.size(); depth++) {
        Block head = around.get(depth).head();
        boolean stays = depth < rounds.size() && loops().get(depth).head() == head;
        counts.add(stays ? rounds.get(depth) + (head == next ? 1 : 0) : 0);
      }
      return new Position(next, counts);
    }
  }

  private final Machine machine;

  Interpreter(Machine machine) {
    this.machine = machine;
  }

  /** The state's variables are those of the body. */
  List<Exit> run(Activation activation, State state) {
    Body body = activation.frame().body();
    machine.run.observed.enter(body);
    Walk walk = new Walk(activation);
    walk.pending.put(
        new Position(machine.scope.bodies().entryOf(body), List.of()),
        new ArrayList<>(List.of(state)));
    while (!walk.pending.isEmpty()) {
      Map.Entry<Position, List<State>> next = walk.pending.pollFirstEntry();
      walk.run(next.getKey(), next.getValue());
    }
    return machine.merger.exits(walk.exits, activation);
  }

  private record Arrival(History history, int waiting) {}

  private final class Walk {
    private final Activation activation;
    private final TreeMap<Position, List<State>> pending = new TreeMap<>();
    private final List<Exit> exits = new ArrayList<>();

    /** The paths as they came to each loop. */
    private final Map<Block, List<Arrival>> arrivals = new HashMap<>();

    Walk(Activation activation) {
      this.activation = activation;
    }

    void run(Position at, List<State> arriving) {
      arriving.forEach(
          state -> state.locals.keySet().removeIf(variable -> !at.block().needs(variable)));
      List<State> states = machine.merger.states(arriving, activation, at);
      for (Instruction instruction : at.block().instructions()) {
        List<State> after = new ArrayList<>();
        for (State state : states) {
          machine.budget.spend();
          for (Exit exit : machine.instructions.run(instruction, state, activation, at)) {
            if (exit.thrown() != null) {
              raise(exit.state(), exit.thrown(), at);
            } else {
              Stream.ofNullable(instruction.target())
                  .forEach(target -> exit.state().locals.put(target, exit.value()));
              after.add(exit.state());
            }
          }
        }
        states =
            after.size() > states.size()
                ? machine.merger.states(after, activation, List.of(at, instruction))
                : after;
      }
      states.forEach(state -> end(state, at));
    }

    private void end(State state, Position at) {
      Terminator terminator = at.block().terminator();
      Variable operand = terminator.operand();
      Term value =
          operand == null
              ? machine.terms.nothing()
              : machine.instructions.read(operand, state, activation);
      if (terminator instanceof Terminator.Goto jump) {
        go(state, at, jump.next());
      } else if (terminator instanceof Terminator.Branch branch) {
        branch(branch, value, state, at);
      } else if (terminator instanceof Terminator.Throw thrown) {
        raise(state, machine.unseen.written(thrown.statement(), value, state, activation), at);
      } else if (terminator instanceof Terminator.Return exit) {
        Stream.ofNullable(exit.early())
            .forEach(early -> machine.obligations.returnEarly(early, state, activation));
        exits.add(Exit.returning(state, value));
      }
    }

    private void branch(Terminator.Branch branch, Term condition, State state, Position at) {
      Block exit = branch.loopExit();
      List<Decisions.Way> ways = machine.decisions.decide(condition, state);
      boolean mayEnd =
          exit != null
              && ways.stream()
                  .anyMatch(way -> (way.holds() ? branch.whenTrue() : branch.whenFalse()) == exit);
      for (Decisions.Way way : ways) {
        Block next = way.holds() ? branch.whenTrue() : branch.whenFalse();
        if (exit == null) {
          go(way.state(), at, next);
        } else if (next == exit) {
          if (ways.size() > 1) {
            machine.decisions.endLoop(condition, way.state(), at.round());
          }
          if (at.round() != WIDENED_ROUND || ways.size() == 1) {
            go(way.state(), at, next);
          }
        } else if (!mayEnd
            || at.round() < (machine.budget.coversDetail() ? LAST_FREE_ROUND : 1)
            || at.round() == WIDENED_ROUND) {
          if (ways.size() > 1) {
            machine.decisions.continueLoop(condition, way.state());
          }
          boolean cannotGoOn =
              at.round() == LAST_ROUND && (branch.whenTrue() == exit || branch.whenFalse() == exit);
          go(
              cannotGoOn ? way.state().guessing(Assumption.UNCOUNTED_ROUNDS) : way.state(),
              at,
              cannotGoOn ? exit : next);
        } else {
          leaveRoundsOut(way.state(), at);
        }
      }
    }

    private void go(State state, Position from, Block next) {
      Position to = from.goingTo(next);
      Block.Loop loop = to.rounds().isEmpty() ? null : to.loops().get(to.rounds().size() - 1);
      if (loop != null
          && loop.head() == next
          && to.round() == LAST_FREE_ROUND
          && !machine.budget.coversDetail()) {
        to = to.inRound(WIDENED_ROUND);
      }
      if (loop != null && loop.head() == next && to.round() >= WIDENED_ROUND) {
        leaveRoundsOut(state, to);
        if (to.round() > LAST_ROUND) {
          return;
        } else if (to.round() == WIDENED_ROUND) {
          widen(loop, state, to);
        }
      }
      if (loop != null && loop.head() == next && to.round() == 0) {
        arrivals
            .computeIfAbsent(next, unused -> new ArrayList<>())
            .add(new Arrival(state.history, state.waiting.size()));
      }
      pending.computeIfAbsent(to, unused -> new ArrayList<>()).add(state);
    }

    /** Further rounds of a loop that makes no call are taken to show nothing new. */
    private void leaveRoundsOut(State state, Position at) {
      if (arrivalsAt(at).noneMatch(arrival -> arrival.history() == state.history)) {
        machine.run.observed.leaveOut();
      }
    }

    private Stream<Arrival> arrivalsAt(Position at) {
      return arrivals
          .getOrDefault(at.loops().get(at.loops().size() - 1).head(), List.of())
          .stream();
    }

    private void widen(Block.Loop loop, State state, Position at) {
      if (arrivalsAt(at).allMatch(arrival -> arrival.waiting() < state.waiting.size())) {
        state.guessing(Assumption.UNCOUNTED_ROUNDS);
      }
      loop.steps()
          .forEach(
              (counter, upwards) ->
                  state.locals.computeIfPresent(
                      counter,
                      (unused, now) ->
                          machine.decisions.beyond(
                              now, upwards, List.of(activation.context(), at, counter), state)));
    }

    private void raise(State state, Failure thrown, Position at) {
      Failure failure = thrown;
      for (Block.Handler handler : at.block().surroundings().handlers()) {
        Stmt.Catch clause = handler.clause();
        Failure.Match match = clause == null ? Failure.Match.SURELY : failure.match(clause);
        if (match != Failure.Match.NEVER) {
          State taking = match == Failure.Match.SURELY ? state : state.copy();
          // One symbol for all that a clause takes lets the ways into it merge.
          Term exception =
              failure.exception().exactType() != null
                  ? failure.exception()
                  : machine.terms.symbol(
                      List.of(activation.context(), handler.exception(), at.rounds()),
                      null,
                      Term.Trait.NEVER_NULL,
                      Term.Trait.OF_THE_RECORD);
          taking.locals.put(handler.exception(), exception);
          taking.fail(
              new Failure(exception, failure.type(), failure.basis(), failure.trace()), clause);
          Stream.ofNullable(clause)
              .forEach(caught -> machine.obligations.enterCatch(caught, taking, activation));
          go(taking, at, handler.block());
          if (clause == null || match == Failure.Match.SURELY) {
            return;
          } else if (failure.type() == null
              && !clause.types().get(0).packageName().equals("java.lang")) {
            // The library's own exception, such as JedisException, is the one to expect.
            failure = failure.unexpected();
          }
        }
      }
      exits.add(Exit.throwing(state, failure));
    }
  }
}
