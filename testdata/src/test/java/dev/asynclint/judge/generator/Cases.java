package dev.asynclint.judge.generator;

import static dev.asynclint.judge.generator.Construct.ARROW_SWITCH;
import static dev.asynclint.judge.generator.Construct.CLASSIC_SWITCH;
import static dev.asynclint.judge.generator.Construct.ENUM_COMPARISON;
import static dev.asynclint.judge.generator.Construct.INSTANCEOF_CHAIN;
import static dev.asynclint.judge.generator.Construct.INSTANCEOF_TEST;
import static dev.asynclint.judge.generator.Construct.OPTIONAL_LAMBDAS;
import static dev.asynclint.judge.generator.Construct.OPTIONAL_TEST;
import static dev.asynclint.judge.generator.Construct.STRATEGY_MAP;
import static dev.asynclint.judge.generator.Construct.SWITCH_EXPRESSION;

import dev.asynclint.judge.shop.Kind;
import java.util.List;

/** Bodies that take a value apart, and complete the result in each case. */
final class Cases {
  private Cases() {}

  static String of(Scope outer, Shape shape, String value) {
    Scope s = outer.with(shape.type, value);
    return switch (shape) {
      case TEXT -> Bodies.of(s.withText(value));
      case NULLABLE ->
          Branches.of(
              s, Values.isNull(s, value), Completions::aside, in -> Bodies.of(in.withText(value)));
      case BOOLEAN -> Branches.of(s, value, Completions::aside, Bodies::of);
      case KIND -> kind(s, value);
      case OPTIONAL -> optional(s, value);
      case OUTCOME -> outcome(s, value);
      case ROWS -> Loops.over(s, value);
    };
  }

  private static String kind(Scope s, String kind) {
    return new Choice<String>(s)
        .or(2, ARROW_SWITCH, () -> arrowSwitch(s, kind))
        .or(2, CLASSIC_SWITCH, () -> classicSwitch(s, kind))
        .or(1, SWITCH_EXPRESSION, () -> switchExpression(s, kind))
        .or(1, ENUM_COMPARISON, () -> comparisons(s, kind))
        .or(2, STRATEGY_MAP, () -> strategies(s, kind))
        .write();
  }

  private static String arrowSwitch(Scope s, String kind) {
    String last =
        s.slips(Slip.CASE_MISSING)
            ? ""
            : "%s -> {\n%s}\n"
                .formatted(s.draft().anyOf("case SAMPLE", "default"), Completions.aside(s));
    String others =
        s.draft().oneIn(2)
            ? "case RETAIL, TRADE -> {\n%s}\n".formatted(Bodies.of(s))
            : "case RETAIL -> {\n%s}\ncase TRADE -> {\n%s}\n"
                .formatted(Bodies.of(s), Completions.aside(s));
    return "switch (%s) {\n%s%s}\n".formatted(kind, others, last);
  }

  private static String classicSwitch(Scope outer, String kind) {
    Scope s = outer.followedByCode();
    return "switch (%s) {\ncase TRADE: {\n%s}\ncase RETAIL: {\n%sbreak;\n}\n%s}\n"
        .formatted(
            kind,
            s.slipsTwice(Slip.BREAK_MISSING)
                ? Completions.plain(s)
                : Completions.aside(s) + "break;\n",
            Bodies.of(s),
            s.slips(Slip.CASE_MISSING)
                ? ""
                : s.draft().anyOf("case SAMPLE:\n", "default:\n") + Completions.aside(s));
  }

  private static String switchExpression(Scope s, String kind) {
    String flag = s.name("wanted");
    return "boolean %s = switch (%s) {\ncase RETAIL, TRADE -> true;\ncase SAMPLE -> {\n%syield false;\n}\n};\nif (%1$s) {\n%s}\n"
        .formatted(flag, kind, Completions.aside(s.followedByCode()), Bodies.of(s));
  }

  private static String comparisons(Scope s, String kind) {
    String last =
        s.slips(Slip.CASE_MISSING)
            ? ""
            : " else if (%s == Kind.SAMPLE) {\n%s}".formatted(kind, Completions.aside(s));
    // With == alone, the code would not rule out a null that matches no constant.
    return "if (%1$s.equals(Kind.RETAIL) || %1$s == Kind.TRADE) {\n%2$s}%3$s\n"
        .formatted(kind, Bodies.of(s), last);
  }

  private static String strategies(Scope s, String kind) {
    String type = s.name("Strategy");
    String method = s.draft().methodName();
    String signature = "void %s(%s)".formatted(method, Helpers.parameters(s.variables()));
    String arguments = Helpers.arguments(s.variables());
    ClassText owner = s.owner();
    owner.add("interface %s {\n%s;\n}\n".formatted(type, signature));
    String map =
        owner.field(
            "Map<Kind, " + type + ">",
            s.name("strategies"),
            s.draft().anyOf("new HashMap<>()", "new EnumMap<>(Kind.class)"));
    boolean isPartial = s.draft().oneIn(2);
    for (Kind key : isPartial ? List.of(Kind.RETAIL, Kind.TRADE) : List.of(Kind.values())) {
      String body =
          key == Kind.RETAIL
              ? Bodies.of(s.inMethodOf(owner))
              : Completions.aside(s.inMethodOf(owner));
      String strategy = "(%s) -> {\n%s}".formatted(arguments, body);
      if (s.draft().oneIn(2)) {
        String name = s.name("Route");
        owner.add(
            "private class %s implements %s {\n@Override\npublic %s {\n%s}\n}\n"
                .formatted(name, type, signature, body));
        strategy = "new " + name + "()";
      }
      owner.onOpen("%s.put(Kind.%s, %s);\n".formatted(map, key, strategy));
    }
    String call = ".%s(%s);\n".formatted(method, arguments);
    if (!isPartial) {
      return "%s.get(%s)%s".formatted(map, kind, call);
    }
    String found = s.name("strategy");
    return "%1$s %2$s = %3$s.get(%4$s);\nif (%2$s == null) {\n%5$s} else {\n%2$s%6$s}\n"
        .formatted(type, found, map, kind, Completions.aside(s), call);
  }

  private static String optional(Scope s, String optional) {
    return new Choice<String>(s)
        .or(
            1,
            OPTIONAL_TEST,
            () ->
                Branches.of(
                    s,
                    s.draft().anyOf("%s.isEmpty()", "!%s.isPresent()").formatted(optional),
                    Completions::aside,
                    in -> Bodies.of(in.withText(optional + ".get()"))))
        .or(1, OPTIONAL_LAMBDAS, () -> optionalLambdas(s.inMethodOf(s.owner()), optional))
        .write();
  }

  private static String optionalLambdas(Scope s, String optional) {
    String value = s.name("present");
    String action = "%s -> {\n%s}".formatted(value, of(s, Shape.TEXT, value));
    return s.slips(Slip.BRANCH_MISSING)
        ? "%s.ifPresent(%s);\n".formatted(optional, action)
        : "%s.ifPresentOrElse(%s, () -> {\n%s});\n"
            .formatted(optional, action, Completions.aside(s));
  }

  private static String outcome(Scope s, String outcome) {
    return new Choice<String>(s)
        .or(3, INSTANCEOF_CHAIN, () -> instanceofChain(s, outcome))
        .or(
            1,
            INSTANCEOF_TEST,
            () ->
                Branches.of(
                    s,
                    "!(%s instanceof Outcome.Found)".formatted(outcome),
                    in -> Helpers.padding(in, 1) + Completions.aside(in),
                    in ->
                        Bodies.of(in.withText("((Outcome.Found) %s).value()".formatted(outcome)))))
        .write();
  }

  private static String instanceofChain(Scope s, String outcome) {
    String found = s.name("found");
    String failed = s.name("failed");
    String missing =
        s.slips(Slip.CASE_MISSING)
            ? ""
            : s.draft()
                    .anyOf(" else {\n", " else if (" + outcome + " instanceof Outcome.Missing) {\n")
                + Completions.aside(s)
                + "}";
    return "if (%1$s instanceof Outcome.Found %2$s) {\n%3$s} else if (%1$s instanceof Outcome.Failed %4$s) {\n%5$s}%6$s\n"
        .formatted(
            outcome,
            found,
            Bodies.of(s.with("Outcome.Found", found).withText(found + ".value()")),
            failed,
            Completions.failure(s.with("Outcome.Failed", failed), failed + ".cause()"),
            missing);
  }
}
