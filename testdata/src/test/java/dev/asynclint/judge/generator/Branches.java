package dev.asynclint.judge.generator;

import static dev.asynclint.judge.generator.Construct.BOOLEAN_HELPER;
import static dev.asynclint.judge.generator.Construct.EARLY_RETURN;
import static dev.asynclint.judge.generator.Construct.FLAG;
import static dev.asynclint.judge.generator.Construct.IF_ELSE;
import static dev.asynclint.judge.generator.Construct.OPPOSITE_TESTS;

import java.util.function.Function;

/** The ways to spell a choice between two bodies. */
final class Branches {
  private Branches() {}

  static String of(Scope s, String test, Function<Scope, String> yes, Function<Scope, String> no) {
    return new Choice<String>(s)
        .or(4, IF_ELSE, () -> ifElse(s, test, yes, no))
        .orIf(s.mayReturn(), 4, EARLY_RETURN, () -> earlyReturn(s, test, yes, no))
        .or(1, FLAG, () -> flag(s, test, yes, no))
        .or(1, OPPOSITE_TESTS, () -> oppositeTests(s, test, yes, no))
        .or(1, BOOLEAN_HELPER, () -> booleanHelper(s, test, yes, no))
        .write();
  }

  static String isFalse(Scope s, String flag) {
    return s.draft().anyOf("!%s", "!%s", "%s == false", "%s != true").formatted(flag);
  }

  private static String ifElse(
      Scope s, String test, Function<Scope, String> yes, Function<Scope, String> no) {
    if (s.slips(Slip.BRANCH_MISSING)) {
      return "if (%s) {\n%s}\n".formatted(Values.not(test), no.apply(s));
    }
    return s.draft().oneIn(2)
        ? "if (%s) {\n%s} else {\n%s}\n".formatted(test, yes.apply(s), no.apply(s))
        : "if (%s) {\n%s} else {\n%s}\n".formatted(Values.not(test), no.apply(s), yes.apply(s));
  }

  // After a slip that falls through, a fresh body stands in for `no`, which may need the test to
  // fail.
  private static String earlyReturn(
      Scope s, String test, Function<Scope, String> yes, Function<Scope, String> no) {
    if (s.slipsTwice(Slip.RETURN_MISSING)) {
      return "if (%s) {\n%s}\n%s".formatted(test, Completions.plain(s), Bodies.of(s));
    }
    return "if (%s) {\n%sreturn;\n}\n%s"
        .formatted(test, yes.apply(s.followedByCode()), no.apply(s));
  }

  private static String flag(
      Scope s, String test, Function<Scope, String> yes, Function<Scope, String> no) {
    String flag = s.name(s.draft().anyOf("handled", "done", "pending", "skip"));
    boolean unset = s.slipsTwice(Slip.FLAG_NOT_SET);
    return "boolean %s = %s;\nif (%s) {\n%s}\nif (%s) {\n%s}\n"
        .formatted(
            flag,
            s.slips(Slip.FLAG_WRONGLY_SET),
            test,
            unset ? Completions.plain(s) : yes.apply(s.followedByCode()) + flag + " = true;\n",
            isFalse(s, flag),
            unset ? Bodies.of(s) : no.apply(s));
  }

  private static String oppositeTests(
      Scope s, String test, Function<Scope, String> yes, Function<Scope, String> no) {
    String flag = s.name("special");
    String narrower = s.slips(Slip.BRANCH_MISSING) ? " && " + Values.condition(s) : "";
    return "boolean %1$s = %2$s;\nif (%1$s) {\n%3$s}\nif (%4$s) {\n%5$s}\n"
        .formatted(
            flag, test, yes.apply(s.followedByCode()), isFalse(s, flag) + narrower, no.apply(s));
  }

  private static String booleanHelper(
      Scope s, String test, Function<Scope, String> yes, Function<Scope, String> no) {
    // The test may call a private method, so the helper stays in this class.
    Scope inside = s.inMethodOf(s.owner());
    boolean denies = s.slipsTwice(Slip.FLAG_NOT_SET);
    String body =
        "if (%s) {\n%sreturn %s;\n}\nreturn %s;\n"
            .formatted(
                test,
                denies ? Completions.plain(inside) : yes.apply(inside.followedByCode()),
                !denies,
                s.slips(Slip.FLAG_WRONGLY_SET));
    return "if (!%s) {\n%s}\n"
        .formatted(
            Helpers.declare(s, inside, "boolean", body), denies ? Bodies.of(s) : no.apply(s));
  }
}
