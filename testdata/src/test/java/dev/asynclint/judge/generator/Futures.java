package dev.asynclint.judge.generator;

import static dev.asynclint.judge.generator.Construct.ALL_OF;
import static dev.asynclint.judge.generator.Construct.ALL_OF_LIST;
import static dev.asynclint.judge.generator.Construct.BRIDGE;
import static dev.asynclint.judge.generator.Construct.COMPLETED_FUTURE;
import static dev.asynclint.judge.generator.Construct.DEADLINE;
import static dev.asynclint.judge.generator.Construct.EITHER;
import static dev.asynclint.judge.generator.Construct.EXCEPTIONALLY;
import static dev.asynclint.judge.generator.Construct.EXCEPTIONALLY_COMPOSE;
import static dev.asynclint.judge.generator.Construct.FUTURE_HELPER;
import static dev.asynclint.judge.generator.Construct.HANDLE;
import static dev.asynclint.judge.generator.Construct.OBSERVER;
import static dev.asynclint.judge.generator.Construct.REQUEST;
import static dev.asynclint.judge.generator.Construct.SUPPLY_ASYNC;
import static dev.asynclint.judge.generator.Construct.THEN_APPLY;
import static dev.asynclint.judge.generator.Construct.THEN_COMBINE;
import static dev.asynclint.judge.generator.Construct.THEN_COMPOSE;
import static dev.asynclint.judge.generator.Construct.THROWING_STAGE;

import java.util.function.Function;

/** Expressions for a future: a source, and the stages chained to it. */
final class Futures {
  /**
   * A chain so far.
   *
   * @param place where a plain stage that is added to it runs
   */
  record Chain(String code, Shape shape, Place place, boolean canFail) {
    Chain then(String stage) {
      return new Chain(code + stage, shape, place, canFail);
    }

    Chain then(String stage, Shape newShape, Place newPlace, boolean newCanFail) {
      return new Chain(code + stage, newShape, newPlace, newCanFail);
    }
  }

  /** A stage's plain or {@code Async} form. */
  record Form(String suffix, String executor, Place place) {
    static Form after(Scope s, Chain chain) {
      return s.draft().oneIn(4)
          ? new Form("Async", Futures.executor(s), Place.POOL)
          : new Form("", "", chain.place());
    }

    String stage(String method, String arguments) {
      return "\n." + method + suffix + "(" + arguments + executor + ")";
    }

    /** An outcome that skips the stage stays on the thread that it came on. */
    Place placeAfter(Chain chain, boolean canBeSkipped) {
      return canBeSkipped ? place.or(chain.place()) : place;
    }
  }

  private Futures() {}

  static Chain of(Scope outer) {
    Scope s = outer.deeper();
    boolean deep = outer.depth() > 0;
    return new Choice<Chain>(s)
        .or(14, REQUEST, () -> anyRequest(s))
        .or(1, COMPLETED_FUTURE, () -> completed(s, Values.anyShape(s)))
        .or(2, SUPPLY_ASYNC, () -> supplied(s))
        .or(1, BRIDGE, () -> bridge(s))
        .or(1, EITHER, () -> either(s))
        .or(1, DEADLINE, () -> deadline(s))
        .or(1, ALL_OF, () -> allOf(s))
        .or(1, ALL_OF_LIST, () -> allOfList(s))
        .orIf(deep, 3, FUTURE_HELPER, () -> helper(s, Futures::of))
        .orIf(deep, 6, THEN_APPLY, () -> apply(s, of(s), false))
        .orIf(deep, 2, THROWING_STAGE, () -> apply(s, of(s), true))
        .orIf(deep, 3, THEN_COMPOSE, () -> compose(s, of(s.aside())))
        .orIf(deep, 1, THEN_COMBINE, () -> combine(s, of(s.aside())))
        .orIf(deep, 3, EXCEPTIONALLY, () -> exceptionally(s, of(s)))
        .orIf(deep, 1, EXCEPTIONALLY_COMPOSE, () -> secondSource(s))
        .orIf(deep, 2, HANDLE, () -> handle(s, of(s)))
        .orIf(deep, 1, OBSERVER, () -> observed(s, of(s)))
        .write();
  }

  /** The text before the colon tells the simulated client which request this is. */
  static String call(Scope s, String method) {
    return "%s.%s(%s)".formatted(s.owner().client(), method, key(s));
  }

  static String key(Scope s) {
    return "\"%s:\" + order.getKey()".formatted(s.name("topic"));
  }

  static Chain request(Scope s) {
    return request(s, "get", Shape.NULLABLE);
  }

  private static Chain request(Scope s, String method, Shape shape) {
    s.draft().canTimeOut = true;
    return new Chain(call(s, method), shape, Place.CALLBACK, true);
  }

  static String executor(Scope s) {
    return s.draft().oneIn(2) ? "" : ", " + s.owner().pool();
  }

  private static Chain anyRequest(Scope s) {
    return switch (s.draft().below(7)) {
      case 0 -> request(s, "exists", Shape.BOOLEAN);
      case 1 -> request(s, "classify", Shape.KIND);
      case 2 -> request(s, "search", Shape.ROWS);
      default -> request(s);
    };
  }

  private static Chain completed(Scope s, Shape shape) {
    return new Chain(
        "CompletableFuture.completedFuture(" + Values.of(s, shape) + ")", shape, s.place(), false);
  }

  private static Chain supplied(Scope s) {
    Shape shape = Values.anyShape(s);
    boolean throwing = s.draft().oneIn(2);
    String work = computation(s.inLambdaOn(Place.POOL), shape, throwing);
    return new Chain(
        "CompletableFuture.supplyAsync(() -> %s%s)".formatted(work, executor(s)),
        shape,
        Place.POOL,
        throwing);
  }

  /** The body of a lambda that gives a value. */
  private static String computation(Scope s, Shape shape, boolean throwing) {
    String before = Waits.ifSlipping(s) + (throwing ? Values.check(s) : "");
    String value = Values.of(s, shape);
    return before.isEmpty() ? value : "{\n%sreturn %s;\n}".formatted(before, value);
  }

  private static Chain helper(Scope s, Function<Scope, Chain> body) {
    Scope inside = Helpers.enter(s);
    Chain chain = body.apply(inside);
    String call =
        Helpers.declare(s, inside, chain.shape().futureType(), "return " + chain.code() + ";\n");
    return new Chain(call, chain.shape(), chain.place(), chain.canFail());
  }

  private static Chain bridge(Scope s) {
    s.draft().canTimeOut = true;
    Function<Scope, String> body =
        in ->
            """
            CompletableFuture<String> bridge = new CompletableFuture<>();
            %s.get(%s, new Client.Listener() {
            @Override
            public void onReply(String reply) {
            bridge.complete(reply);
            }

            @Override
            public void onFailure(Throwable cause) {
            bridge.completeExceptionally(cause);
            }
            });
            return bridge;
            """
                .formatted(in.owner().client(), key(in));
    return new Chain(
        Helpers.call(s, Shape.NULLABLE.futureType(), body), Shape.NULLABLE, Place.CALLBACK, true);
  }

  private static Chain either(Scope s) {
    Chain first = request(s);
    String value = s.name("value");
    return s.draft().oneIn(2)
        ? first.then("\n.applyToEither(%s, %s -> %2$s)".formatted(request(s).code(), value))
        : new Chain(
            "CompletableFuture.anyOf(%s, %s)\n.thenApply(%s -> (String) %3$s)"
                .formatted(first.code(), request(s).code(), value),
            Shape.NULLABLE,
            Place.CALLBACK,
            true);
  }

  private static Chain deadline(Scope s) {
    String stage =
        s.draft()
            .anyOf(
                "\n.orTimeout(2, TimeUnit.SECONDS)",
                "\n.completeOnTimeout(\"late\", 2, TimeUnit.SECONDS)");
    return new Chain(call(s, "get") + stage, Shape.NULLABLE, Place.VARIES, true);
  }

  private static Chain allOf(Scope s) {
    Function<Scope, String> body =
        in ->
            """
            CompletableFuture<String> left = %s;
            CompletableFuture<String> right = %s;
            return CompletableFuture.%s
            .thenApply(nothing -> left.join() + "/" + right.join());
            """
                .formatted(
                    request(in).code(),
                    request(in).code(),
                    in.slips(Slip.DONE_TEST_WRONG)
                        ? in.draft().anyOf("anyOf(left, right)", "allOf(left)")
                        : "allOf(left, right)");
    return new Chain(
        Helpers.call(s, Shape.TEXT.futureType(), body), Shape.TEXT, Place.CALLBACK, true);
  }

  private static Chain allOfList(Scope s) {
    Function<Scope, String> body =
        in ->
            """
            List<CompletableFuture<String>> calls = new ArrayList<>();
            for (String part : %s) {
            calls.add(%s);
            }
            return CompletableFuture.allOf(calls.toArray(new CompletableFuture<?>[0]))
            .thenApply(nothing -> calls.stream().map(CompletableFuture::join).map(each -> "got " + each).collect(Collectors.toList()));
            """
                .formatted(Values.of(in, Shape.ROWS), request(in).code());
    return new Chain(
        Helpers.call(s, Shape.ROWS.futureType(), body), Shape.ROWS, Place.VARIES, true);
  }

  private static Chain apply(Scope s, Chain chain, boolean throwing) {
    Form form = Form.after(s, chain);
    String value = s.name("value");
    Shape shape = Values.anyShape(s);
    String work =
        computation(s.inLambdaOn(form.place()).withValue(chain.shape(), value), shape, throwing);
    return chain.then(
        form.stage("thenApply", value + " -> " + work),
        shape,
        form.placeAfter(chain, chain.canFail()),
        chain.canFail() || throwing);
  }

  private static Chain compose(Scope s, Chain chain) {
    Form form = Form.after(s, chain);
    String value = s.name("value");
    Scope inside = s.inLambdaOn(form.place()).withValue(chain.shape(), value).aside();
    Chain next = of(inside);
    boolean refuses = s.draft().oneIn(4);
    String work =
        refuses
            ? "{\nif (%s) {\nreturn CompletableFuture.<%s>failedFuture(%s);\n}\nreturn %s;\n}"
                .formatted(
                    Values.condition(inside), next.shape().type, Values.exception(s), next.code())
            : next.code();
    return chain.then(
        form.stage("thenCompose", value + " -> " + work),
        next.shape(),
        form.placeAfter(chain, true).or(next.place()),
        chain.canFail() || next.canFail() || refuses);
  }

  private static Chain combine(Scope s, Chain chain) {
    String left = s.name("value");
    String right = s.name("value");
    return chain.then(
        "\n.thenCombine(%s, (%s, %s) -> %s + %3$s)"
            .formatted(request(s).code(), left, right, chain.shape().asText(left)),
        Shape.TEXT,
        chain.place().or(Place.CALLBACK),
        true);
  }

  private static Chain exceptionally(Scope s, Chain chain) {
    Form form = Form.after(s, chain);
    String recovery =
        "%1$s -> {\nLOG.warn(\"recovering\", %1$s);\nreturn %2$s;\n}"
            .formatted(s.name("error"), Values.of(s, chain.shape()));
    return chain.then(
        form.stage("exceptionally", recovery), chain.shape(), form.placeAfter(chain, true), false);
  }

  private static Chain secondSource(Scope s) {
    return request(s)
        .then("\n.exceptionallyCompose(%s -> %s)".formatted(s.name("error"), request(s).code()));
  }

  private static Chain handle(Scope s, Chain chain) {
    Form form = Form.after(s, chain);
    String value = s.name("value");
    String error = s.name("error");
    if (chain.shape() == Shape.NULLABLE && chain.canFail()) {
      String toOutcome =
          s.draft()
              .anyOf("Outcome::of", "(%1$s, %2$s) -> Outcome.of(%1$s, %2$s)")
              .formatted(value, error);
      return chain.then(form.stage("handle", toOutcome), Shape.OUTCOME, form.place(), false);
    }
    String toText =
        "(%1$s, %2$s) -> %2$s != null ? \"failed: \" + %2$s : %3$s"
            .formatted(value, error, chain.shape().asText(value));
    return chain.then(form.stage("handle", toText), Shape.TEXT, form.place(), false);
  }

  private static Chain observed(Scope s, Chain chain) {
    return chain.then(
        s.draft()
            .anyOf(
                "\n.whenComplete((%s, %s) -> LOG.debug(\"answered\", %2$s))",
                "\n.copy()", "\n.toCompletableFuture()")
            .formatted(s.name("value"), s.name("error")));
  }
}
