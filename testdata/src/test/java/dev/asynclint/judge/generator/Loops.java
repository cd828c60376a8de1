package dev.asynclint.judge.generator;

import static dev.asynclint.judge.generator.Construct.COLLECTING_LOOP;
import static dev.asynclint.judge.generator.Construct.COUNTDOWN;
import static dev.asynclint.judge.generator.Construct.SEARCHING_LOOP;

/** Bodies that go through a list, which may be empty, and complete the result once. */
final class Loops {
  private Loops() {}

  static String over(Scope s, String rows) {
    return new Choice<String>(s)
        .or(2, COLLECTING_LOOP, () -> collecting(s, rows))
        .or(2, SEARCHING_LOOP, () -> searching(s, rows))
        .or(1, COUNTDOWN, () -> countdown(s, rows))
        .write();
  }

  private static String collecting(Scope s, String rows) {
    String row = s.name("row");
    String loop =
        s.draft()
            .anyOf(
                "for (String %2$s : %1$s) {\n%3$s}\n",
                "%1$s.forEach(%2$s -> {\n%3$s});\n",
                "for (int %4$s = 0; %4$s < %1$s.size(); %4$s++) {\nString %2$s = %1$s.get(%4$s);\n%3$s}\n",
                "int %4$s = 0;\nwhile (%4$s < %1$s.size()) {\nString %2$s = %1$s.get(%4$s++);\n%3$s}\n");
    Scope inside = s.withValue(Shape.TEXT, row);
    if (s.slipsTwice(Slip.COMPLETES_IN_LOOP)) {
      return unlessEmpty(
          s, rows, loop.formatted(rows, row, Completions.plain(inside), s.name("i")));
    }
    String list = s.name("lines");
    String add = list + ".add(" + Values.text(inside) + ");\n";
    return "List<String> %s = new ArrayList<>();\n".formatted(list)
        + loop.formatted(rows, row, add, s.name("i"))
        + s.sink().emit(list);
  }

  private static String searching(Scope s, String rows) {
    String row = s.name("row");
    String head =
        "for (String %1$s : %2$s) {\nif (order.hasTag(\"%3$s\" + %1$s)) {\n"
            .formatted(row, rows, s.name("tag"));
    String match = Bodies.of(s.withValue(Shape.TEXT, row).aside().followedByCode());
    String none = s.slips(Slip.EMPTY_LOOP_FORGOTTEN) ? "" : Completions.aside(s);
    if (s.mayReturn() && s.draft().oneIn(2)) {
      return head
          + match
          + (s.slipsTwice(Slip.RETURN_MISSING) ? "" : "return;\n")
          + "}\n}\n"
          + none;
    }
    return "boolean %1$s = false;\n%2$s%3$s%1$s = true;\n%4$s}\n}\nif (!%1$s) {\n%5$s}\n"
        .formatted(
            s.name("matched"),
            head,
            match,
            s.slipsTwice(Slip.BREAK_MISSING) ? "" : "break;\n",
            none);
  }

  private static String countdown(Scope s, String rows) {
    String parts = s.name("parts");
    String error = s.name("error");
    String code =
        """
        Queue<String> %1$s = new ConcurrentLinkedQueue<>();
        AtomicInteger %2$s = new AtomicInteger(%3$s.size());
        for (String %4$s : %3$s) {
        %5$s.whenComplete((%6$s, %7$s) -> {
        if (%7$s != null) {
        %8$sreturn;
        }
        %1$s.add(%4$s + %6$s);
        if (%2$s.decrementAndGet() == 0) {
        %9$s}
        });
        }
        """
            .formatted(
                parts,
                s.name("remaining"),
                rows,
                s.name("row"),
                Futures.request(s).code(),
                s.name("value"),
                error,
                s.slips(Slip.HANDLER_ONLY_LOGS)
                    ? "LOG.warn(\"part failed\", " + error + ");\n"
                    : s.sink().fail(error),
                s.sink().emit("new ArrayList<>(" + parts + ")"));
    return s.slips(Slip.EMPTY_LOOP_FORGOTTEN) ? code : unlessEmpty(s, rows, code);
  }

  private static String unlessEmpty(Scope s, String rows, String code) {
    return "if (%s.isEmpty()) {\n%s} else {\n%s}\n".formatted(rows, Completions.plain(s), code);
  }
}
