package dev.asynclint.scanner.source;

import dev.asynclint.model.Body;
import dev.asynclint.model.Call;
import dev.asynclint.model.Expr;
import dev.asynclint.model.Method;
import dev.asynclint.model.Signature;
import dev.asynclint.model.Span;
import dev.asynclint.model.Stmt;
import dev.asynclint.model.Type;
import dev.asynclint.model.Variable;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** The constructor of an anonymous class, which passes its arguments to that of its superclass. */
final class AnonymousConstructors {
  private AnonymousConstructors() {}

  static Method of(SourceType anonymous, Call parent) {
    List<Type> types =
        IntStream.range(0, parent.arguments().size()).mapToObj(parent::parameterType).toList();
    Span unwritten = Span.unwritten(anonymous.scope().file(), 0);
    Signature details =
        new Signature(types, anonymous.scope().libraries().named("void")) {
          @Override
          public Span span() {
            return unwritten;
          }

          @Override
          public Body translate() {
            List<Variable> parameters =
                types.stream().map(type -> new Variable("an argument", type)).toList();
            Method fields =
                anonymous.methods().stream()
                    .filter(method -> method.name().equals(Method.INITIALIZER))
                    .findFirst()
                    .orElseThrow();
            return new Body(
                parameters,
                new Stmt.Block(
                    List.of(call(parent.method(), parameters), call(fields, List.of()))));
          }

          private Stmt call(Method method, List<Variable> arguments) {
            List<Expr> passed = arguments.stream().<Expr>map(Expr.Local::new).toList();
            return new Stmt.Evaluate(
                new Call(
                    Call.Dispatch.DIRECT,
                    new Expr.This(anonymous),
                    method.owner(),
                    method,
                    passed,
                    unwritten));
          }
        };
    return new Method(anonymous, Method.CONSTRUCTOR, Set.of(), details);
  }
}
