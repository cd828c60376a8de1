package dev.asynclint.judge.generator;

import java.util.List;

/** Code that blocks or waits for a future: as a slip, or where that is no harm. */
final class Waits {
  private Waits() {}

  static String ifSlipping(Scope s) {
    boolean slips =
        switch (s.place()) {
          case OPERATOR -> s.slips(Slip.WAITS_ON_OPERATOR);
          case CALLBACK -> s.slips(Slip.WAITS_IN_CALLBACK);
          case POOL -> s.slips(Slip.WAITS_ON_POOL);
          case VARIES -> false;
        };
    if (!slips) {
      return "";
    }
    String wait =
        s.draft().oneIn(4) ? pause(s) : "String %s = %s;\n".formatted(s.name("extra"), value(s));
    return s.draft().oneIn(4) ? "if (%s) {\n%s}\n".formatted(Values.condition(s), wait) : wait;
  }

  static String pause(Scope s) {
    return "try {\n%s;\n} catch (InterruptedException %s) {\nThread.currentThread().interrupt();\n}\n"
        .formatted(
            s.draft().anyOf("Thread.sleep(50)", "TimeUnit.MILLISECONDS.sleep(50)"),
            s.name("interrupt"));
  }

  /** A string that is waited for. It is never null and never throws, so it does no other harm. */
  static String value(Scope s) {
    return switch (s.draft().below(7)) {
      case 0 -> Helpers.call(s, "String", in -> "return " + value(in) + ";\n");
      case 1 ->
          "%s.handle((%s, %s) -> %3$s == null ? \"got \" + %2$s : \"failed\").join()"
              .formatted(Futures.call(s, "get"), s.name("value"), s.name("error"));
      case 2, 3 -> Helpers.call(s, "String", Waits::awaited);
      case 4 -> Helpers.call(s, "String", Waits::latched);
      default -> Helpers.call(s, "String", Waits::queried);
    };
  }

  /** Set-up that waits for the first record only, unless its guard opens again. */
  static String setUp(Scope s) {
    return s.draft().oneIn(2)
        ? Helpers.call(s, "void", in -> guarded(in, true)) + ";\n"
        : guarded(s, false);
  }

  private record Guard(
      String type, String initial, String isOpen, String closing, String reopening) {}

  private static final List<Guard> GUARDS =
      List.of(
          new Guard("boolean", "false", "!%s", "%s = true;\n", "%s = false;\n"),
          new Guard("boolean", "true", "%s", "%s = false;\n", "%s = true;\n"),
          new Guard("String", "null", "%s == null", "%s = \"loaded\";\n", "%s = null;\n"),
          new Guard("int", "0", "%s == 0", "%s = 1;\n", "%s = 0;\n"),
          new Guard("int", "0", "%s++ == 0", "", "%s--;\n"),
          new Guard(
              "AtomicBoolean",
              "new AtomicBoolean()",
              "%s.compareAndSet(false, true)",
              "",
              "%s.set(false);\n"),
          new Guard(
              "List<String>",
              "new ArrayList<>()",
              "%s.isEmpty()",
              "%s.add(\"loaded\");\n",
              "%s.clear();\n"));

  private static final Guard REFRESH =
      new Guard(
          "long",
          "0",
          "System.currentTimeMillis() - %s > 60_000",
          "%s = System.currentTimeMillis();\n",
          "");

  private static String guarded(Scope s, boolean isWholeMethod) {
    Draft draft = s.draft();
    boolean reopens = s.slips(Slip.GUARD_REOPENS);
    Guard guard = reopens && draft.oneIn(5) ? REFRESH : draft.anyOf(GUARDS);
    String field =
        s.owner()
            .field(
                guard.type(),
                s.name(draft.anyOf("ready", "busy", "state", "first")),
                guard.initial());
    String setting = s.name("setting");
    s.owner().declare("String", setting);
    String load = setting + " = " + value(s) + ";\n";
    String closing = guard.closing().formatted(field);
    boolean neverCloses = reopens && !closing.isEmpty() && draft.oneIn(3);
    String work =
        neverCloses
            ? load
            : draft.anyOf(closing + load, load + closing)
                + (reopens ? guard.reopening().formatted(field) : "");
    String isOpen = guard.isOpen().formatted(field);
    String code =
        isWholeMethod && draft.oneIn(2)
            ? "if (%s) {\nreturn;\n}\n%s".formatted(Values.not(isOpen), work)
            : "if (%s) {\n%s}\n".formatted(isOpen, work);
    return draft.oneIn(5) ? "synchronized (this) {\n" + code + "}\n" : code;
  }

  private static String awaited(Scope s) {
    return orFallback(
        s,
        "{\nreturn \"got \" + %s.%s;\n}"
            .formatted(
                Futures.call(s, "get"),
                s.draft().anyOf("join()", "get()", "get(5, TimeUnit.SECONDS)")),
        "Exception");
  }

  private static String latched(Scope s) {
    return orFallback(
        s,
        "{\nCountDownLatch %1$s = new CountDownLatch(1);\n%2$s.whenComplete((%3$s, %4$s) -> %1$s.countDown());\n%1$s.await();\nreturn \"warm\";\n}"
            .formatted(s.name("latch"), Futures.call(s, "get"), s.name("value"), s.name("error")),
        "InterruptedException");
  }

  private static String queried(Scope s) {
    return orFallback(
        s,
        """
        (Connection connection = %s.getConnection();
        PreparedStatement statement = connection.prepareStatement("select name from shop")) {
        ResultSet table = statement.executeQuery();
        return table.next() ? "row " + table.getString(1) : "none";
        }"""
            .formatted(s.owner().field("DataSource", "database", "backends.database()")),
        "SQLException");
  }

  private static String orFallback(Scope s, String block, String exception) {
    return "try %1$s catch (%2$s %3$s) {\nLOG.warn(\"not loaded\", %3$s);\nreturn \"unknown\";\n}\n"
        .formatted(block, exception, s.name("thrown"));
  }
}
