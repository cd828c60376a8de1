package dev.asynclint.judge.generator;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Writes the async function that belongs to a seed. Odd seeds have exactly one slip. */
public final class Generator {
  private Generator() {}

  public static Program generate(long seed) {
    Draft correct = write(seed, Draft.NO_SLIP);
    if (seed % 2 == 0) {
      return program(seed, correct, Optional.empty());
    }
    // The kind is drawn before the place, or the slips that fit anywhere would crowd out the rest.
    List<Slip> offered = correct.offeredSlips;
    Slip slip = correct.anyOf(offered.stream().distinct().toList());
    int place =
        correct.anyOf(
            IntStream.range(0, offered.size())
                .filter(i -> offered.get(i) == slip)
                .boxed()
                .toList());
    // The same seed makes the same draws up to the slip, so it is offered again.
    return program(seed, write(seed, place), Optional.of(slip));
  }

  private static Draft write(long seed, int slipToTake) {
    Draft draft = new Draft(seed, slipToTake);
    String invoke = Bodies.of(Scope.ofEntryPoint(draft, 2 + draft.below(3)));
    String timeout =
        draft.withSlipsIf(
            draft.canTimeOut && !draft.cancellingCompletes,
            () -> timeout(Scope.ofEntryPoint(draft, 0).followedByCode()));
    String cancel = String.join("", draft.cancellations);
    draft.function.add(entryPoint("asyncInvoke", invoke));
    draft.function.add(entryPoint("timeout", draft.anyOf(cancel + timeout, timeout + cancel)));
    return draft;
  }

  private static String timeout(Scope s) {
    String error = s.name("late");
    return "TimeoutException %s = new TimeoutException(order.getKey());\n%s"
        .formatted(error, Completions.failure(s.with("TimeoutException", error), error));
  }

  private static String entryPoint(String name, String body) {
    return "@Override\npublic void %s(Order order, ResultFuture<String> result) {\n%s}\n"
        .formatted(name, body);
  }

  private static Program program(long seed, Draft draft, Optional<Slip> slip) {
    Map<String, String> sources = new LinkedHashMap<>();
    draft.classes.stream()
        .filter(ClassText::isUsed)
        .forEach(each -> sources.put(each.name, each.source()));
    return new Program(
        seed, Program.PACKAGE + "." + draft.function.name, sources, draft.constructs, slip);
  }
}
