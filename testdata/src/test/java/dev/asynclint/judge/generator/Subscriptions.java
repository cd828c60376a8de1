package dev.asynclint.judge.generator;

import static dev.asynclint.judge.generator.Construct.BOOLEAN_BETWEEN_STAGES;
import static dev.asynclint.judge.generator.Construct.CANCELLATION;
import static dev.asynclint.judge.generator.Construct.CHAIN;
import static dev.asynclint.judge.generator.Construct.FINAL_HANDLE;
import static dev.asynclint.judge.generator.Construct.LISTENER;
import static dev.asynclint.judge.generator.Construct.ONCE_ONLY_GUARD;
import static dev.asynclint.judge.generator.Construct.RECOVERED_ROWS;
import static dev.asynclint.judge.generator.Construct.RETRY;
import static dev.asynclint.judge.generator.Construct.SEPARATE_STAGES;
import static dev.asynclint.judge.generator.Construct.THEN_ACCEPT;
import static dev.asynclint.judge.generator.Construct.TWO_REQUESTS;
import static dev.asynclint.judge.generator.Construct.WHEN_COMPLETE;

import dev.asynclint.judge.generator.Futures.Chain;
import dev.asynclint.judge.generator.Futures.Form;

/** Bodies that start asynchronous work, and go on in its handlers. */
final class Subscriptions {
  private Subscriptions() {}

  static String of(Scope s) {
    return new Choice<String>(s)
        .or(16, CHAIN, () -> to(s, Futures.of(s)))
        .or(1, TWO_REQUESTS, () -> twoRequests(s))
        .or(1, RECOVERED_ROWS, () -> recoveredRows(s))
        .or(1, LISTENER, () -> listener(s))
        .or(2, ONCE_ONLY_GUARD, () -> onceOnly(s))
        .or(1, RETRY, () -> retry(s))
        .orIf(
            s.owner().equals(s.draft().function) && s.place() == Place.OPERATOR,
            2,
            CANCELLATION,
            () -> cancellable(s))
        .write();
  }

  static String to(Scope s, Chain chain) {
    return new Choice<String>(s)
        .or(5, WHEN_COMPLETE, () -> bothOutcomes(s, chain, "whenComplete"))
        .or(1, FINAL_HANDLE, () -> bothOutcomes(s, chain, "handle"))
        .or(4, THEN_ACCEPT, () -> thenAccept(s, chain))
        .orIf(chain.canFail(), 1, SEPARATE_STAGES, () -> separateStages(s, chain))
        .or(2, BOOLEAN_BETWEEN_STAGES, () -> booleanBetweenStages(s, chain))
        .write();
  }

  private static String bothOutcomes(Scope s, Chain chain, String method) {
    Form form = Form.after(s, chain);
    String value = s.name("value");
    String error = s.name("error");
    boolean returnsValue = method.equals("handle");
    Scope lambda = s.inLambdaOn(form.place());
    String body =
        valueOrError(returnsValue ? lambda.followedByCode() : lambda, chain, value, error);
    return chain.code()
        + form.stage(
            method,
            "(%s, %s) -> {\n%s%s}"
                .formatted(value, error, body, returnsValue ? "return null;\n" : ""))
        + ";\n";
  }

  private static String valueOrError(Scope outer, Chain chain, String value, String error) {
    Scope s = outer.with("Throwable", error);
    if (!chain.canFail()) {
      return "if (%s != null) {\n%s} else {\n%s}\n"
          .formatted(
              error, s.sink().fail(error + ".getCause()"), Cases.of(s, chain.shape(), value));
    } else if (chain.shape() != Shape.NULLABLE && s.slips(Slip.ERROR_UNREAD)) {
      String text = s.name("text");
      return "String %s = %s.toString();\n%s"
          .formatted(text, value, Cases.of(outer, Shape.TEXT, text));
    }
    Scope both = s.with(chain.shape().type, value);
    return Branches.of(
        both,
        Values.not(Values.isNull(both, error)),
        in -> Completions.failure(in, error),
        in -> Cases.of(in, chain.shape(), value));
  }

  private static String thenAccept(Scope s, Chain chain) {
    Form form = Form.after(s, chain);
    String value = s.name("value");
    String body = Cases.of(inStage(s, chain, form.place()), chain.shape(), value);
    return chain.code()
        + form.stage("thenAccept", "%s -> {\n%s}".formatted(value, body))
        + (chain.canFail() ? failureStage(s, form.placeAfter(chain, true)) : "")
        + ";\n";
  }

  /** A chain that can fail ends in a failure stage, which takes what its stages throw as well. */
  private static Scope inStage(Scope s, Chain chain, Place place) {
    return chain.canFail() ? s.inLambdaOn(place).caught() : s.inLambdaOn(place);
  }

  private static String failureStage(Scope s, Place place) {
    if (s.slips(Slip.FAILURE_STAGE_MISSING)) {
      return "";
    }
    String error = s.name("error");
    String handler =
        Completions.failure(s.inLambdaOn(place).with("Throwable", error).followedByCode(), error);
    return s.draft()
        .anyOf(
            "\n.exceptionally(%1$s -> {\n%2$sreturn null;\n})",
            "\n.exceptionally(%1$s -> {\n%2$sreturn null;\n})",
            "\n.whenComplete((%3$s, %1$s) -> {\nif (%1$s != null) {\n%2$s}\n})")
        .formatted(error, handler, s.name("ignored"));
  }

  private static String separateStages(Scope s, Chain chain) {
    String call = s.name("call");
    String value = s.name("value");
    String onFailure = failureStage(s, chain.place());
    return "%1$s %2$s = %3$s;\n%2$s.thenAccept(%4$s -> {\n%5$s});\n%6$s"
        .formatted(
            chain.shape().futureType(),
            call,
            chain.code(),
            value,
            Cases.of(s.inLambdaOn(chain.place()), chain.shape(), value),
            onFailure.isEmpty() ? "" : call + onFailure + ";\n");
  }

  private static String booleanBetweenStages(Scope s, Chain chain) {
    String value = s.name("value");
    String flag = s.name("answered");
    Scope lambda = inStage(s, chain, chain.place());
    Scope first = lambda.withValue(chain.shape(), value).followedByCode();
    boolean denies = s.slipsTwice(Slip.FLAG_NOT_SET);
    return "%s\n.thenApply(%s -> {\nif (%s) {\n%sreturn %s;\n}\nreturn %s;\n})\n.thenAccept(%s -> {\nif (%s) {\n%s}\n})%s;\n"
        .formatted(
            chain.code(),
            value,
            chain.shape() == Shape.NULLABLE ? Values.isNull(first, value) : Values.condition(first),
            denies ? Completions.plain(first) : Completions.aside(first),
            !denies,
            s.slips(Slip.FLAG_WRONGLY_SET),
            flag,
            Branches.isFalse(s, flag),
            Bodies.of(lambda),
            chain.canFail() ? failureStage(s, chain.place()) : "");
  }

  private static String twoRequests(Scope s) {
    String value = s.name("value");
    Scope lambda = s.inLambdaOn(Place.CALLBACK).caught();
    String stage =
        s.draft()
            .anyOf(
                "thenAcceptBoth(%1$s, (%2$s, %3$s)",
                "acceptEither(%1$s, %2$s",
                "runAfterBoth(%1$s, ()",
                "runAfterEither(%1$s, ()",
                "thenCompose(%2$s -> %1$s)\n.thenRun(()");
    return "%s\n.%s -> {\n%s})%s;\n"
        .formatted(
            Futures.request(s).code(),
            stage.formatted(Futures.request(s).code(), value, s.name("value")),
            stage.endsWith("()") ? Bodies.of(lambda) : Cases.of(lambda, Shape.NULLABLE, value),
            failureStage(s, Place.CALLBACK));
  }

  private static String recoveredRows(Scope s) {
    s.draft().canTimeOut = true;
    return "%1$s\n.exceptionally(%2$s -> {\nLOG.warn(\"no rows\", %2$s);\nreturn %3$s;\n})\n.thenAccept(%4$s);\n"
        .formatted(
            Futures.call(s, "search"),
            s.name("error"),
            s.slips(Slip.NULL_COLLECTION) ? "null" : "List.of()",
            s.sink().emitter().replace(".", "::"));
  }

  private static String listener(Scope s) {
    s.draft().canTimeOut = true;
    String value = s.name("value");
    String error = s.name("error");
    Scope inside = s.inLambdaOn(Place.CALLBACK);
    return """
        %s.get(%s, new Client.Listener() {
        @Override
        public void onReply(String %s) {
        %s}

        @Override
        public void onFailure(Throwable %s) {
        %s}
        });
        """
        .formatted(
            s.owner().client(),
            Futures.key(s),
            value,
            Cases.of(inside, Shape.NULLABLE, value),
            error,
            Completions.failure(inside.with("Throwable", error), error));
  }

  /** The same request is sent twice, and the first answer counts. */
  private static String onceOnly(Scope s) {
    String value = s.name("value");
    String error = s.name("error");
    Chain first = Futures.request(s);
    String claim =
        s.slipsTwice(Slip.FLAG_NOT_SET)
            ? "!%s.get()"
            : s.draft().anyOf("%s.compareAndSet(false, true)", "!%s.getAndSet(true)");
    String guard = s.name("claimed");
    return """
        AtomicBoolean %1$s = new AtomicBoolean(%2$s);
        BiConsumer<String, Throwable> %3$s = (%4$s, %5$s) -> {
        if (%6$s) {
        %7$s}
        };
        %8$s.whenComplete(%3$s);
        %9$s.whenComplete(%3$s);
        """
        .formatted(
            guard,
            s.slips(Slip.FLAG_WRONGLY_SET),
            s.name("handler"),
            value,
            error,
            claim.formatted(guard),
            valueOrError(s.inLambdaOn(Place.CALLBACK).aside(), first, value, error),
            first.code(),
            Futures.request(s).code());
  }

  private static String retry(Scope s) {
    String method = s.draft().methodName();
    String arguments = Helpers.arguments(s.variables());
    String value = s.name("value");
    String error = s.name("error");
    Scope lambda = s.inLambdaOn(Place.CALLBACK);
    s.owner()
        .add(
            """
            private void %1$s(%2$s, int %3$s) {
            %4$s.whenComplete((%5$s, %6$s) -> {
            if (%6$s == null) {
            %7$s} else if (%3$s < 2) {
            %1$s(%8$s, %3$s + 1);
            }%9$s
            });
            }
            """
                .formatted(
                    method,
                    Helpers.parameters(s.variables()),
                    s.name("attempt"),
                    Futures.request(s).code(),
                    value,
                    error,
                    Cases.of(lambda, Shape.NULLABLE, value),
                    arguments,
                    s.slips(Slip.BRANCH_MISSING)
                        ? ""
                        : " else {\n"
                            + Completions.failure(lambda.with("Throwable", error), error)
                            + "}"));
    return "%s(%s, 1);\n".formatted(method, arguments);
  }

  /** The request is kept, so that {@code timeout} can cancel it. */
  private static String cancellable(Scope s) {
    String map =
        s.owner()
            .field(
                "Map<Order, CompletableFuture<String>>",
                s.name("inFlight"),
                "new ConcurrentHashMap<>()");
    String call = s.name("call");
    String value = s.name("value");
    String error = s.name("error");
    Chain request = Futures.request(s);
    s.draft()
        .cancellations
        .add(
            "CompletableFuture<String> %1$s = %2$s.remove(order);\nif (%1$s != null) {\n%1$s.cancel(true);\n}\n"
                .formatted(call, map));
    // If not, a cancellation runs the failure handler, on the operator thread.
    boolean leavesItToTimeout = s.draft().oneIn(2);
    s.draft().cancellingCompletes |= !leavesItToTimeout;
    return """
        CompletableFuture<String> %1$s = %2$s;
        %3$s.put(order, %1$s);
        %1$s.whenComplete((%4$s, %5$s) -> {
        %3$s.remove(order);
        %6$s%7$s});
        """
        .formatted(
            call,
            request.code(),
            map,
            value,
            error,
            leavesItToTimeout
                ? "if (%s instanceof CancellationException) {\nreturn;\n}\n".formatted(error)
                : "",
            valueOrError(
                s.inLambdaOn(leavesItToTimeout ? Place.CALLBACK : Place.VARIES),
                request,
                value,
                error));
  }
}
