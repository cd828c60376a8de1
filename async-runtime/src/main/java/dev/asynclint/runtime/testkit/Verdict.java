package dev.asynclint.runtime.testkit;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Turns the problems of several runs into one failure of the test. */
final class Verdict {
  private Verdict() {}

  /** Threads that only one run leaves are a singleton's, and restarts do not add to them. */
  static boolean leaksThreads(Collection<? extends Run<?>> runs) {
    return runs.stream()
            .flatMap(run -> run.problems().stream())
            .filter(problem -> problem.kind() == Problem.Kind.THREADS_LEFT)
            .count()
        > 1;
  }

  /** Throws an {@link AssertionError} if the runs have a problem that is not allowed. */
  static void pass(Map<String, ? extends Run<?>> runs, Set<Problem.Kind> allowed) {
    boolean leaks = leaksThreads(runs.values());
    Map<Problem, List<String>> runsByProblem = new LinkedHashMap<>();
    List<Throwable> causes = new ArrayList<>();
    runs.forEach(
        (name, run) ->
            run.problems().stream()
                .filter(
                    problem ->
                        !allowed.contains(problem.kind())
                            && (leaks || problem.kind() != Problem.Kind.THREADS_LEFT))
                .forEach(
                    problem -> {
                      runsByProblem.computeIfAbsent(problem, unused -> new ArrayList<>()).add(name);
                      if (problem.kind() == Problem.Kind.JOB_FAILED && run.failure() != null) {
                        causes.add(run.failure());
                      }
                    }));
    if (!runsByProblem.isEmpty()) {
      boolean onlyUntested =
          runsByProblem.keySet().stream()
              .allMatch(problem -> problem.kind() == Problem.Kind.NO_FAULT_INJECTED);
      StringBuilder report =
          new StringBuilder(
              onlyUntested
                  ? "The async function was not put to the test:"
                  : "The async function would misbehave in Flink:");
      runsByProblem.forEach(
          (problem, where) ->
              report
                  .append("\n- ")
                  .append(problem)
                  .append("\n  in: ")
                  .append(where.size() == runs.size() ? "every run" : String.join("; ", where)));
      throw new AssertionError(report.toString(), causes.isEmpty() ? null : causes.get(0));
    }
  }
}
