package dev.asynclint.judge.generator;

import static dev.asynclint.judge.generator.Construct.BRANCH;
import static dev.asynclint.judge.generator.Construct.CHOSEN_OUTPUT;
import static dev.asynclint.judge.generator.Construct.COPIED_BUFFER;
import static dev.asynclint.judge.generator.Construct.EMPTY_OUTPUT;
import static dev.asynclint.judge.generator.Construct.FAILURE;
import static dev.asynclint.judge.generator.Construct.FALLBACK;
import static dev.asynclint.judge.generator.Construct.FILLED_LIST;
import static dev.asynclint.judge.generator.Construct.HELPER;
import static dev.asynclint.judge.generator.Construct.PLAIN_OUTPUT;
import static dev.asynclint.judge.generator.Construct.THROW;
import static dev.asynclint.judge.generator.Construct.WAIT_BEFORE_FAILING;

import java.util.function.Function;

/** The leaves of the grammar: statements that complete the result. */
final class Completions {
  private Completions() {}

  /** Emits something, on some input at least. */
  static String output(Scope s) {
    return new Choice<String>(s)
        .or(8, PLAIN_OUTPUT, () -> plain(s))
        .or(2, CHOSEN_OUTPUT, () -> chosen(s))
        .or(2, FILLED_LIST, () -> filled(s))
        .orIf(s.place() == Place.OPERATOR, 2, COPIED_BUFFER, () -> buffered(s))
        .write();
  }

  static String plain(Scope s) {
    return s.sink().emit(rows(s));
  }

  /** What a side branch does. */
  static String aside(Scope s) {
    if (s.slips(Slip.ONLY_LOGS)) {
      return "LOG.info(\"skipping {}\", order.getKey());\n";
    }
    return new Choice<String>(s)
        .or(4, BRANCH, () -> Bodies.of(s.aside()))
        .or(2, EMPTY_OUTPUT, () -> "LOG.info(\"no output\");\n" + s.sink().emit(noRows(s)))
        .or(1, FAILURE, () -> s.sink().fail(Values.exception(s)))
        .orIf(s.mayThrow() && s.mayReturn(), 1, THROW, () -> "throw " + Values.exception(s) + ";\n")
        .orIf(
            s.place() == Place.OPERATOR,
            1,
            WAIT_BEFORE_FAILING,
            () -> Waits.pause(s) + s.sink().fail(Values.exception(s)))
        .write();
  }

  /** What a failure handler does. */
  static String failure(Scope s, String error) {
    String log = "LOG.warn(\"lookup failed\", " + error + ");\n";
    if (s.slips(Slip.HANDLER_ONLY_LOGS)) {
      return log;
    }
    return new Choice<String>(s)
        .or(5, FAILURE, () -> s.sink().fail(error))
        .or(1, EMPTY_OUTPUT, () -> log + s.sink().emit(noRows(s)))
        .or(2, FALLBACK, () -> log + Bodies.of(s.aside()))
        .or(1, HELPER, () -> Helpers.call(s, "void", in -> failure(in, error)) + ";\n")
        .write();
  }

  private static String rows(Scope s) {
    return s.draft()
        .anyOf("List.of(%s)", "Collections.singletonList(%s)", "Arrays.asList(%s, \"more\")")
        .formatted(Values.text(s));
  }

  private static String noRows(Scope s) {
    return s.draft().anyOf("List.of()", "Collections.emptyList()", "new ArrayList<>()");
  }

  private static String chosen(Scope s) {
    boolean element = s.draft().oneIn(2);
    String type = element ? "String" : "List<String>";
    String otherwise =
        s.slips(element ? Slip.NULL_ELEMENT : Slip.NULL_COLLECTION)
            ? "null"
            : element ? "\"unknown\"" : "List.of(\"unknown\")";
    Function<Scope, String> usual = in -> element ? Values.text(in) : rows(in);
    String name = s.name("output");
    String declaration =
        switch (s.draft().below(4)) {
          case 0 -> "%s ? %s : %s;\n".formatted(Values.condition(s), usual.apply(s), otherwise);
          case 1 ->
              "%s;\nif (%s) {\n%s = %s;\n}\n"
                  .formatted(otherwise, Values.condition(s), name, usual.apply(s));
          case 2 ->
              "Optional.ofNullable(%s).map(%s -> %s).orElse(%s);\n"
                  .formatted(
                      Values.of(s, Shape.NULLABLE), s.name("present"), usual.apply(s), otherwise);
          default ->
              Helpers.callPure(
                      s,
                      type,
                      in ->
                          "if (%s) {\nreturn %s;\n}\nreturn %s;\n"
                              .formatted(Values.condition(in), otherwise, usual.apply(in)))
                  + ";\n";
        };
    return type
        + " "
        + name
        + " = "
        + declaration
        + s.sink().emit(element ? "Collections.singletonList(" + name + ")" : name);
  }

  private static String filled(Scope s) {
    String list = s.name("lines");
    Scope with = s.with("List<String>", list);
    Function<Scope, String> add = in -> list + ".add(" + Values.text(in) + ");\n";
    String fill = s.draft().oneIn(3) ? Helpers.callPure(with, "void", add) + ";\n" : add.apply(s);
    String emit =
        s.draft().oneIn(3)
            ? Helpers.call(with, "void", in -> in.sink().emit(list)) + ";\n"
            : s.sink().emit(list);
    String declaration = "List<String> %s = new ArrayList<>();\n".formatted(list);
    if (!s.slips(Slip.FILLED_LATE)) {
      return declaration + fill + emit;
    } else if (s.draft().oneIn(3)) {
      String handler =
          ".whenComplete((%s, %s) -> {\n%s});\n".formatted(s.name("value"), s.name("error"), fill);
      return declaration + Futures.call(s, "get") + handler + emit;
    }
    return declaration + emit + fill;
  }

  private static String buffered(Scope s) {
    String buffer = s.owner().field("List<String>", s.name("buffer"), "new ArrayList<>()");
    String given =
        s.slips(Slip.BUFFER_NOT_COPIED)
            ? "%s"
            : s.draft().anyOf("new ArrayList<>(%s)", "List.copyOf(%s)");
    return "%1$s.clear();\n%1$s.add(order.getKey());\n".formatted(buffer)
        + s.sink().emit(given.formatted(buffer));
  }
}
