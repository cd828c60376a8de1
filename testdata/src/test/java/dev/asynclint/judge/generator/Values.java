package dev.asynclint.judge.generator;

import static dev.asynclint.judge.generator.Construct.COMPOUND_CONDITION;
import static dev.asynclint.judge.generator.Construct.NULL_PREDICATE;
import static dev.asynclint.judge.generator.Construct.NULL_TEST;
import static dev.asynclint.judge.generator.Construct.PLAIN_VALUE;
import static dev.asynclint.judge.generator.Construct.PREDICATE;
import static dev.asynclint.judge.generator.Construct.PROPERTY;
import static dev.asynclint.judge.generator.Construct.VALUE_HELPER;

import java.util.List;

/** Expressions with no effect. Each takes every value of its type on some input. */
final class Values {
  private Values() {}

  static String condition(Scope s) {
    return new Choice<String>(s)
        .or(6, PROPERTY, () -> property(s))
        .or(
            1,
            COMPOUND_CONDITION,
            () -> "(" + property(s) + s.draft().anyOf(" && ", " || ") + property(s) + ")")
        .or(2, PREDICATE, () -> Helpers.callPure(s, "boolean", in -> returning(in, condition(in))))
        .write();
  }

  static String isNull(Scope s, String variable) {
    return new Choice<String>(s)
        .or(
            3,
            NULL_TEST,
            () ->
                s.draft()
                    .anyOf("%s == null", "%s == null", "null == %s", "Objects.isNull(%s)")
                    .formatted(variable))
        .or(
            1,
            NULL_PREDICATE,
            () -> Helpers.callPure(s, "boolean", in -> returning(in, isNull(in, variable))))
        .or(
            1,
            NULL_PREDICATE,
            () ->
                not(Helpers.callPure(s, "boolean", in -> returning(in, not(isNull(in, variable))))))
        .write();
  }

  static String not(String test) {
    if (test.matches("[\\w.()]+ == null")) {
      return test.replace("==", "!=");
    } else if (test.matches("!?[\\w.]+(\\([^()]*\\))?")) {
      return test.startsWith("!") ? test.substring(1) : "!" + test;
    }
    return "!(" + test + ")";
  }

  static Shape anyShape(Scope s) {
    return s.draft().anyOf(List.of(Shape.values()));
  }

  static String of(Scope s, Shape shape) {
    return new Choice<String>(s)
        .or(3, PLAIN_VALUE, () -> plain(s, shape))
        .or(
            1,
            VALUE_HELPER,
            () -> Helpers.callPure(s, shape.type, in -> "return " + of(in, shape) + ";\n"))
        .write();
  }

  static String text(Scope s) {
    return s.draft().anyOf("%s", "%s.trim()", "\"item \" + %s", "%s + \"!\"").formatted(s.text());
  }

  /** A statement that throws on some inputs. */
  static String check(Scope s) {
    return s.draft().oneIn(2)
        ? Helpers.callPure(s, "void", Values::check) + ";\n"
        : "if (%s) {\nthrow %s;\n}\n".formatted(condition(s), exception(s));
  }

  static String exception(Scope s) {
    return s.draft()
        .anyOf(
            "new IllegalStateException(\"refused\")",
            "new IllegalArgumentException(\"bad order\")");
  }

  private static String plain(Scope s, Shape shape) {
    return switch (shape) {
      case TEXT -> text(s);
      case NULLABLE -> "%s ? null : %s".formatted(condition(s), text(s));
      case BOOLEAN -> condition(s);
      case KIND ->
          s.draft().claim("kind")
              ? "order.getKind()"
              : "%s ? Kind.RETAIL : %s ? Kind.TRADE : Kind.SAMPLE"
                  .formatted(property(s), property(s));
      case OPTIONAL -> "Optional.ofNullable(%s)".formatted(plain(s, Shape.NULLABLE));
      case OUTCOME ->
          "Outcome.of(%s, %s ? %s : null)"
              .formatted(plain(s, Shape.NULLABLE), property(s), exception(s));
      case ROWS ->
          s.draft().claim("items")
              ? "order.getItems()"
              : "%s ? List.<String>of() : List.of(%s, \"extra\")".formatted(property(s), text(s));
    };
  }

  private static String property(Scope s) {
    String test =
        s.draft()
            .anyOf("order.isUrgent()", "order.getQuantity() > 10", "order.getCoupon() == null");
    String unused = s.draft().claim(test) ? test : "order.hasTag(\"" + s.name("tag") + "\")";
    return s.draft().oneIn(4) ? not(unused) : unused;
  }

  private static String returning(Scope s, String test) {
    return s.draft()
        .anyOf(
            "return %s;\n",
            "if (%s) {\nreturn true;\n}\nreturn false;\n",
            "boolean %2$s = false;\nif (%1$s) {\n%2$s = true;\n}\nreturn %2$s;\n")
        .formatted(test, s.name("verdict"));
  }
}
