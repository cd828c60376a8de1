package dev.asynclint.analysis.exec;

import dev.asynclint.analysis.ir.Block;
import java.util.ArrayList;
import java.util.List;

/** A block, and the round of each loop around it. They are ordered as they are run. */
record UnrolledBlock(Block block, List<Integer> rounds) implements Comparable<UnrolledBlock> {
  @Override
  public int compareTo(UnrolledBlock other) {
    for (int depth = 0; ; depth++) {
      int order = Integer.compare(numberAt(depth), other.numberAt(depth));
      if (order != 0 || depth == rounds.size() || depth == other.rounds.size()) {
        return order;
      } else if (!rounds.get(depth).equals(other.rounds.get(depth))) {
        return rounds.get(depth).compareTo(other.rounds.get(depth));
      }
    }
  }

  /** The innermost, of a position that has one. */
  Block.Loop loop() {
    return block.surroundings().loops().get(rounds.size() - 1);
  }

  int round() {
    return rounds.isEmpty() ? 0 : rounds.get(rounds.size() - 1);
  }

  UnrolledBlock inRound(int round) {
    return new UnrolledBlock(
        block, Exit.both(rounds.subList(0, rounds.size() - 1), List.of(round)));
  }

  UnrolledBlock goingTo(Block next) {
    List<Integer> counts = new ArrayList<>();
    for (Block.Loop around : next.surroundings().loops()) {
      boolean stays =
          counts.size() < rounds.size() && numberAt(counts.size()) == around.head().number();
      counts.add(stays ? rounds.get(counts.size()) + (around.head() == next ? 1 : 0) : 0);
    }
    return new UnrolledBlock(next, counts);
  }

  private int numberAt(int depth) {
    return (depth < rounds.size() ? block.surroundings().loops().get(depth).head() : block)
        .number();
  }
}
