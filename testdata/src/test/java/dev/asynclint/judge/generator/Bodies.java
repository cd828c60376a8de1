package dev.asynclint.judge.generator;

import static dev.asynclint.judge.generator.Construct.BRANCH;
import static dev.asynclint.judge.generator.Construct.CACHE;
import static dev.asynclint.judge.generator.Construct.CHAIN;
import static dev.asynclint.judge.generator.Construct.DONE_TEST;
import static dev.asynclint.judge.generator.Construct.FINALLY;
import static dev.asynclint.judge.generator.Construct.HELPER;
import static dev.asynclint.judge.generator.Construct.LAZY_SET_UP;
import static dev.asynclint.judge.generator.Construct.LOCAL_VALUE;
import static dev.asynclint.judge.generator.Construct.PADDING;
import static dev.asynclint.judge.generator.Construct.POOL_TASK;
import static dev.asynclint.judge.generator.Construct.THROWING_CHECK;
import static dev.asynclint.judge.generator.Construct.TRY_CATCH;
import static dev.asynclint.judge.generator.Construct.WRAPPER;

/**
 * The start symbol of the grammar: statements that, but for a slip, see to it that the result is
 * completed once on every path.
 */
final class Bodies {
  private Bodies() {}

  static String of(Scope outer) {
    String wait = Waits.ifSlipping(outer);
    if (outer.depth() <= 0) {
      return wait + Completions.output(outer);
    }
    Scope s = outer.deeper();
    boolean onOperator = s.place() == Place.OPERATOR;
    return wait
        + new Choice<String>(s)
            .or(onOperator ? 14 : 3, CHAIN, () -> Subscriptions.of(s))
            .or(
                3,
                BRANCH,
                () -> Branches.of(s, Values.condition(s), Completions::aside, Bodies::of))
            .or(3, LOCAL_VALUE, () -> local(s))
            .or(4, HELPER, () -> Helpers.call(s, "void", Bodies::of) + ";\n")
            .or(1, PADDING, () -> Helpers.padding(s, 2) + of(s))
            .or(
                1,
                THROWING_CHECK,
                () -> (s.mayThrow() || s.slips(Slip.THROW_UNCAUGHT) ? Values.check(s) : "") + of(s))
            .or(2, TRY_CATCH, () -> tryCatch(s))
            .or(1, FINALLY, () -> s.draft().oneIn(2) ? completeInFinally(s) : failInFinally(s))
            .or(onOperator ? 3 : 1, WRAPPER, () -> Wrappers.of(s))
            .or(1, POOL_TASK, () -> poolTask(s))
            .orIf(onOperator, 3, LAZY_SET_UP, () -> Waits.setUp(s) + of(s))
            .orIf(onOperator && !s.draft().constructs.contains(CACHE), 2, CACHE, () -> cache(s))
            .or(1, DONE_TEST, () -> doneTest(s))
            .write();
  }

  private static String local(Scope s) {
    Shape shape = Values.anyShape(s);
    String name = s.name("local");
    return "%s %s = %s;\n%s"
        .formatted(shape.type, name, Values.of(s, shape), Cases.of(s, shape, name));
  }

  private static String tryCatch(Scope s) {
    String error = s.name("thrown");
    boolean tooNarrow = !s.mayThrow() && s.slips(Slip.THROW_UNCAUGHT);
    String type =
        tooNarrow
            ? "ArithmeticException"
            : s.draft().anyOf("RuntimeException", "Exception", "Throwable");
    return "try {\n%s%s} catch (%s %s) {\n%s}\n"
        .formatted(
            Values.check(s),
            of(s.caught()),
            type,
            error,
            Completions.failure(s.with(type, error), error));
  }

  private static String completeInFinally(Scope s) {
    String list = s.name("lines");
    String emit = s.sink().emit(list);
    boolean onlyInTry = s.slips(Slip.HANDLER_ONLY_LOGS);
    return """
        List<String> %1$s = new ArrayList<>();
        try {
        %2$s%1$s.add(%3$s);
        %4$s} catch (RuntimeException %5$s) {
        LOG.warn("no output", %5$s);
        } finally {
        %6$s}
        """
        .formatted(
            list,
            Values.check(s),
            Values.text(s),
            onlyInTry ? emit : "",
            s.name("thrown"),
            onlyInTry ? "LOG.trace(\"over\");\n" : emit);
  }

  private static String failInFinally(Scope s) {
    return "boolean %1$s = false;\ntry {\n%2$s%3$s%1$s = true;\n} finally {\nif (!%1$s) {\n%4$s}\n}\n"
        .formatted(
            s.name("sent"),
            Values.check(s),
            of(s.caught().followedByCode()),
            s.sink().fail(Values.exception(s)));
  }

  private static String poolTask(Scope s) {
    String task = "() -> {\n" + of(s.inLambdaOn(Place.POOL)) + "}";
    return s.draft().oneIn(2)
        ? "CompletableFuture.runAsync(%s%s);\n".formatted(task, Futures.executor(s))
        : "%s.%s(%s);\n".formatted(s.owner().pool(), s.draft().anyOf("execute", "submit"), task);
  }

  private static String cache(Scope outer) {
    String cache =
        outer
            .owner()
            .field("Map<String, String>", outer.name("cache"), "new ConcurrentHashMap<>()");
    String hit = outer.name("cached");
    Scope s = outer.with("String", hit);
    String lookUp = "String %s = %s.get(order.getKey());\n".formatted(hit, cache);
    if (s.slips(Slip.WAITS_ON_MISS)) {
      String load = Waits.value(outer);
      return s.draft()
              .anyOf(
                  "%1$s.computeIfAbsent(order.getKey(), %3$s -> %2$s);\n",
                  "if (!%1$s.containsKey(order.getKey())) {\n%1$s.put(order.getKey(), %2$s);\n}\n")
              .formatted(cache, load, s.name("absent"))
          + lookUp
          + Cases.of(outer, Shape.TEXT, hit);
    }
    String store =
        "\n.thenApply(%1$s -> {\nif (%1$s != null) {\n%2$s.put(order.getKey(), %1$s);\n}\nreturn %1$s;\n})"
            .formatted(s.name("fresh"), cache);
    return lookUp + hitOrMiss(s, hit, Subscriptions.to(s, Futures.request(s).then(store)));
  }

  private static String hitOrMiss(Scope s, String hit, String onMiss) {
    String onHit = of(s.withText(hit).aside().followedByCode());
    if (s.slipsTwice(Slip.RETURN_MISSING)) {
      return "if (%s != null) {\n%s}\n%s".formatted(hit, onHit, onMiss);
    }
    return s.mayReturn()
        ? "if (%s != null) {\n%sreturn;\n}\n%s".formatted(hit, onHit, onMiss)
        : "if (%s != null) {\n%s} else {\n%s}\n".formatted(hit, onHit, onMiss);
  }

  private static String doneTest(Scope outer) {
    String call = outer.name("call");
    Futures.Chain request = Futures.request(outer);
    Scope s = outer.with(request.shape().futureType(), call);
    boolean wrong = s.place() != Place.VARIES && s.slips(Slip.DONE_TEST_WRONG);
    String done =
        (wrong
                ? s.draft().anyOf("!%s.isDone()", "%s.isDone() || order.hasTag(\"eager\")")
                : "%s.isDone()")
            .formatted(call);
    String test =
        s.draft().oneIn(3) ? Helpers.callPure(s, "boolean", in -> "return " + done + ";\n") : done;
    String flag = s.name("ready");
    String value = s.name("value");
    String error = s.name("thrown");
    return """
        CompletableFuture<String> %1$s = %2$s;
        %3$s {
        try {
        String %4$s = %1$s.join();
        %5$s} catch (%9$s %6$s) {
        %7$s}
        } else {
        %8$s}
        """
        .formatted(
            call,
            request.code(),
            s.draft()
                .anyOf(
                    "if (%2$s)",
                    "boolean %1$s = %2$s;\nif (%1$s)",
                    "boolean %1$s = %2$s;\nif (%1$s == true)",
                    "boolean %1$s = !(%2$s);\nif (!%1$s)")
                .formatted(flag, test),
            value,
            Cases.of(s.aside(), Shape.NULLABLE, value),
            error,
            Completions.failure(s.with("Throwable", error), error),
            Subscriptions.to(s, new Futures.Chain(call, Shape.NULLABLE, Place.VARIES, true)),
            s.draft().anyOf("CompletionException | CancellationException", "RuntimeException"));
  }
}
