package dev.asynclint.judge.run;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Enumerates the inputs and outcomes of a function, depth first. A question is decided only when a
 * run asks it, so there is one run for each path, and not for each combination.
 */
final class Decisions {
  private record Decision(int taken, int options) {}

  private final List<Decision> path = new ArrayList<>();
  private final Map<String, Object> answers = new LinkedHashMap<>();

  /** Within a run, a question keeps its answer. */
  <T> T decide(String question, List<T> options) {
    if (!answers.containsKey(question)) {
      if (answers.size() == path.size()) {
        path.add(new Decision(0, options.size()));
      }
      answers.put(question, options.get(path.get(answers.size()).taken()));
    }
    return options.get(options.indexOf(answers.get(question)));
  }

  boolean holds(String question) {
    return decide(question, List.of(false, true));
  }

  /** Moves to the next run; false if all have been made. */
  boolean advance() {
    answers.clear();
    while (!path.isEmpty()) {
      Decision last = path.remove(path.size() - 1);
      if (last.taken() + 1 < last.options()) {
        path.add(new Decision(last.taken() + 1, last.options()));
        return true;
      }
    }
    return false;
  }

  String describe() {
    return answers.toString();
  }
}
