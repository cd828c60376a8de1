package dev.asynclint.judge.generator;

import static dev.asynclint.judge.generator.Construct.CONSUMERS;
import static dev.asynclint.judge.generator.Construct.DECORATOR;
import static dev.asynclint.judge.generator.Construct.PROMISE;
import static dev.asynclint.judge.generator.Construct.WRAPPER_CLASS;

import java.util.List;

/** Bodies that put something in front of the result, and go on with that. */
final class Wrappers {
  private Wrappers() {}

  static String of(Scope s) {
    return new Choice<String>(s)
        .or(3, WRAPPER_CLASS, () -> wrapperClass(s))
        .or(1, DECORATOR, () -> decorator(s))
        .or(2, PROMISE, () -> promise(s))
        .or(1, CONSUMERS, () -> consumers(s))
        .write();
  }

  private static String wrapperClass(Scope s) {
    ClassText type = s.draft().newClass("Responder", ClassText.Role.PLAIN);
    String name = s.name("responder");
    String emit = s.draft().methodName();
    String fail = s.draft().methodName();
    boolean onceOnly = s.draft().oneIn(2);
    Sink sink = new Sink(name + "." + emit, name + "." + fail, onceOnly || s.sink().hidesRepeats());
    String body = Bodies.of(s.with(type.name, name).withSink(sink));
    List<Scope.Variable> held =
        s.variables().stream()
            .filter(
                each ->
                    ClassText.wordsOf(s.sink().emitter() + " " + s.sink().failer())
                        .contains(each.name()))
            .toList();
    StringBuilder assignments = new StringBuilder();
    for (Scope.Variable each : held) {
      type.declare("final " + each.type(), each.name());
      assignments.append("this.%1$s = %1$s;\n".formatted(each.name()));
    }
    String guarded = "%s";
    if (onceOnly) {
      type.declare("final AtomicBoolean", "used = new AtomicBoolean()");
      guarded =
          s.draft()
              .anyOf(
                  "if (used.compareAndSet(false, true)) {\n%s}\n",
                  "if (used.getAndSet(true)) {\nreturn;\n}\n%s");
    }
    type.add("%s(%s) {\n%s}\n".formatted(type.name, Helpers.parameters(held), assignments));
    type.add(
        "void %s(Collection<String> rows) {\n%s}\n"
            .formatted(emit, guarded.formatted(s.sink().emit("rows"))));
    type.add(
        "void %s(Throwable cause) {\n%s}\n"
            .formatted(
                fail,
                guarded.formatted(passOn(s, "cause", body.contains(sink.failer() + "(error")))));
    return "%1$s %2$s = new %1$s(%3$s);\n%4$s"
        .formatted(type.name, name, Helpers.arguments(held), body);
  }

  private static String decorator(Scope s) {
    String name = s.name("metered");
    Sink sink = Sink.completing(name, s.sink().hidesRepeats());
    String body = Bodies.of(s.with("ResultFuture<String>", name).withSink(sink));
    return """
        ResultFuture<String> %s = new ResultFuture<String>() {
        @Override
        public void complete(Collection<String> rows) {
        LOG.debug("answered");
        %s}

        @Override
        public void complete(CollectionSupplier<String> supplier) {
        throw new UnsupportedOperationException();
        }

        @Override
        public void completeExceptionally(Throwable cause) {
        %s}
        };
        %s"""
        .formatted(
            name,
            s.sink().emit("rows"),
            passOn(s, "cause", body.contains(sink.failer() + "(error")),
            body);
  }

  private static String promise(Scope s) {
    String name = s.name("promise");
    String type = "CompletableFuture<Collection<String>>";
    Sink sink = Sink.completing(name, true);
    String body = Bodies.of(s.with(type, name).withSink(sink));
    String rows = s.name("rows");
    String cause = s.name("cause");
    return "%1$s %2$s = new CompletableFuture<>();\n%2$s.whenComplete((%3$s, %4$s) -> {\nif (%4$s == null) {\n%5$s} else {\n%6$s}\n});\n%7$s"
        .formatted(
            type,
            name,
            rows,
            cause,
            s.sink().emit(rows),
            passOn(s, cause, body.contains(sink.failer() + "(error")),
            body);
  }

  private static String consumers(Scope s) {
    String emit = s.name("onRows");
    String fail = s.name("onError");
    Scope inside =
        s.with("Consumer<Collection<String>>", emit)
            .with("Consumer<Throwable>", fail)
            .withSink(new Sink(emit + ".accept", fail + ".accept", s.sink().hidesRepeats()));
    return "Consumer<Collection<String>> %s = %s;\nConsumer<Throwable> %s = %s;\n%s"
        .formatted(
            emit,
            s.sink().emitter().replace(".", "::"),
            fail,
            s.sink().failer().replace(".", "::"),
            Bodies.of(inside));
  }

  private static String passOn(Scope s, String error, boolean isCalled) {
    return isCalled && s.slips(Slip.HANDLER_ONLY_LOGS)
        ? "LOG.error(\"failed\", " + error + ");\n"
        : s.sink().fail(error);
  }
}
