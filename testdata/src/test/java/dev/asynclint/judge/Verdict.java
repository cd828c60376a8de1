package dev.asynclint.judge;

import dev.asynclint.judge.run.Harm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One front end's findings on one function, held to the truth. */
record Verdict(Truth truth, List<Finding> findings) {
  static List<Verdict> of(List<Truth> truths, List<Finding> findings) {
    Map<Long, List<Finding>> bySeed =
        findings.stream().collect(Collectors.groupingBy(Finding::seed));
    return truths.stream()
        .map(truth -> new Verdict(truth, bySeed.getOrDefault(truth.program().seed(), List.of())))
        .toList();
  }

  /** The rules that claim, at this level, a harm that no run shows. */
  List<String> falseRules(String level) {
    return findings.stream()
        .filter(finding -> finding.level().equals(level))
        .map(Finding::rule)
        .filter(
            rule ->
                Harm.answeredBy(rule).filter(harm -> !truth.harms().containsKey(harm)).isPresent())
        .distinct()
        .toList();
  }

  List<Harm> missed() {
    return truth.harms().keySet().stream()
        .filter(
            harm -> findings.stream().noneMatch(finding -> harm.rules().contains(finding.rule())))
        .toList();
  }

  /** The rules with findings whose harm no run looks for. */
  List<String> unscoredRules() {
    return findings.stream()
        .map(Finding::rule)
        .filter(rule -> Harm.answeredBy(rule).isEmpty())
        .distinct()
        .toList();
  }

  /** Names such as {@code false-error-AsyncFutureJoin}; none if the front end was right. */
  List<String> mistakes() {
    return Stream.of(
            falseRules("error").stream().map(rule -> "false-error-" + rule),
            falseRules("warning").stream().map(rule -> "false-warning-" + rule),
            missed().stream().map(harm -> "missed-" + harm))
        .flatMap(names -> names)
        .toList();
  }

  /** Files the function under each of its mistakes, and under each unscored rule. */
  void writeUnder(Path folder) throws IOException {
    for (String kind :
        Stream.concat(mistakes().stream(), unscoredRules().stream().map(rule -> "unscored-" + rule))
            .toList()) {
      Path own =
          Files.createDirectories(
              folder.resolve(kind).resolve(Long.toString(truth.program().seed())));
      Files.writeString(own.resolve("verdict.txt"), describe());
      for (Map.Entry<String, String> source : truth.program().sources().entrySet()) {
        Files.writeString(own.resolve(source.getKey() + ".java"), source.getValue());
      }
    }
  }

  private String describe() {
    StringBuilder text = new StringBuilder("seed: " + truth.program().seed() + "\n");
    text.append("slip: ")
        .append(truth.program().slip().map(Enum::name).orElse("none"))
        .append('\n');
    truth.harms().forEach((harm, run) -> text.append("harm: " + harm + " with " + run + "\n"));
    findings.forEach(finding -> text.append(finding.describe()).append('\n'));
    return text.toString();
  }
}
