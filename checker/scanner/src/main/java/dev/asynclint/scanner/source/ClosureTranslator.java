package dev.asynclint.scanner.source;

import com.github.javaparser.ast.body.Parameter;
import com.github.javaparser.ast.expr.Expression;
import com.github.javaparser.ast.expr.LambdaExpr;
import com.github.javaparser.ast.expr.MethodReferenceExpr;
import com.github.javaparser.ast.expr.SuperExpr;
import com.github.javaparser.ast.expr.TypeExpr;
import com.github.javaparser.ast.stmt.BlockStmt;
import com.github.javaparser.ast.type.ClassOrInterfaceType;
import dev.asynclint.model.Body;
import dev.asynclint.model.Call;
import dev.asynclint.model.Closure;
import dev.asynclint.model.Expr;
import dev.asynclint.model.Method;
import dev.asynclint.model.Names;
import dev.asynclint.model.Span;
import dev.asynclint.model.Stmt;
import dev.asynclint.model.Text;
import dev.asynclint.model.Variable;
import dev.asynclint.scanner.files.JavaFile;
import dev.asynclint.scanner.types.Callable;
import dev.asynclint.scanner.types.KnownType;
import dev.asynclint.scanner.types.Libraries;
import dev.asynclint.scanner.types.Ref;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Translates lambdas and method references against the type that they are used as. */
final class ClosureTranslator {
  /** A closure, what its interface says it returns, and what it was found to return. */
  record Translated(Typed closure, Ref declaredResult, Ref result) {}

  private final MemberTranslator member;
  private final Libraries libraries;

  ClosureTranslator(MemberTranslator member) {
    this.member = member;
    this.libraries = member.libraries;
  }

  Translated translate(Expression closure, Ref target) {
    Callable function = target.type().functionalMethod();
    Ref declaring = function == null ? null : target.as(function.owner());
    List<Ref> parameters = List.of();
    Ref returns = libraries.unknown();
    if (function != null && declaring != null) {
      parameters =
          function.shape().parameters().stream()
              .map(type -> concrete(type.substitute(declaring.bindings())))
              .toList();
      returns = function.shape().returns().substitute(declaring.bindings());
    }
    List<Ref> declared = parameters;
    Ref declaredResult = returns;
    List<Ref> results = new ArrayList<>();
    Span span = member.scope.file().span(closure, arrowOf(closure));
    Body body =
        member.scoped(
            () ->
                closure instanceof LambdaExpr lambda
                    ? lambda(lambda, declared, concrete(declaredResult), results, span)
                    : reference(
                        (MethodReferenceExpr) closure,
                        function == null ? List.of(libraries.unknown()) : declared,
                        declaredResult,
                        results,
                        span));
    Ref result =
        results.stream()
            .filter(type -> !type.isUnknown() && !type.is(Libraries.NULL))
            .findFirst()
            .orElse(libraries.unknown());
    return new Translated(
        new Typed(new Closure(member.host(), target.type(), body, span), target),
        declaredResult,
        result);
  }

  private Body lambda(
      LambdaExpr lambda, List<Ref> declared, Ref returns, List<Ref> results, Span span) {
    List<Variable> parameters = new ArrayList<>();
    for (Parameter parameter : lambda.getParameters()) {
      boolean implicit =
          parameter.getType().isUnknownType() || parameter.getType().asString().equals("var");
      Ref type =
          !implicit
              ? member.scope.resolve(parameter.getType(), parameter)
              : parameters.size() < declared.size()
                  ? declared.get(parameters.size())
                  : libraries.unknown();
      parameters.add(
          member.declare(
              parameter.getNameAsString(),
              type.isUnknown()
                  ? InferredTypes.parameter(parameter.getNameAsString(), lambda, member.scope)
                  : type));
    }
    return new Body(
        parameters,
        lambda.getBody() instanceof BlockStmt block
            ? member.statements.body(block, returns, results)
            : giving(
                member.expressions.translate(lambda.getExpressionBody().orElseThrow(), returns),
                returns,
                results,
                span));
  }

  private Body reference(
      MethodReferenceExpr reference,
      List<Ref> declared,
      Ref returns,
      List<Ref> results,
      Span span) {
    String name = reference.getIdentifier();
    List<Variable> parameters = new ArrayList<>();
    List<CallTranslator.Given> arguments = new ArrayList<>();
    for (Ref given : declared) {
      Ref type =
          given.isUnknown() && name.equals("completeExceptionally")
              ? libraries.ref(Names.THROWABLE)
              : given;
      parameters.add(new Variable("argument " + (parameters.size() + 1), type.type()));
      arguments.add(
          new CallTranslator.Given(
              new Typed(new Expr.Local(parameters.get(parameters.size() - 1)), type), null));
    }
    return new Body(parameters, giving(callOf(reference, arguments, span), returns, results, span));
  }

  private Typed callOf(
      MethodReferenceExpr reference, List<CallTranslator.Given> arguments, Span span) {
    String name = reference.getIdentifier();
    // The parser takes every qualifier that could be a type for one.
    Expression scope = reference.getScope();
    String written =
        scope instanceof TypeExpr type && type.getType() instanceof ClassOrInterfaceType named
            ? named.getNameWithScope()
            : null;
    KnownType owner =
        written == null ? member.names.asType(scope) : member.names.asType(written, scope);
    if (owner == null) {
      Typed receiver =
          written == null
              ? member.expressions.translate(scope)
              : member.names.valueOf(written, scope);
      Call.Dispatch dispatch =
          scope instanceof SuperExpr ? Call.Dispatch.DIRECT : Call.Dispatch.VIRTUAL;
      return member.calls.invoke(
          dispatch, receiver.expr(), receiver.type(), name, arguments, span, libraries.unknown());
    } else if (name.equals("new")) {
      return member.calls.construct(Ref.to(owner), arguments, span);
    } else if (arguments.isEmpty() || isStatic(owner, name, arguments.size())) {
      return member.calls.invoke(
          Call.Dispatch.DIRECT, null, Ref.to(owner), name, arguments, span, libraries.unknown());
    }
    Typed first = Objects.requireNonNull(arguments.get(0).value());
    Ref type = first.type().type().ancestry().contains(owner) ? first.type() : Ref.to(owner);
    return member.calls.invoke(
        new Typed(first.expr(), type), name, arguments.subList(1, arguments.size()), span);
  }

  private static boolean isStatic(KnownType owner, String name, int arity) {
    return owner.inherited(name).stream()
        .anyMatch(
            each ->
                each.method().is(Method.Trait.STATIC)
                    && (each.shape().parameters().size() == arity || each.shape().variadic()));
  }

  private static Stmt.Block giving(Typed value, Ref returns, List<Ref> results, Span span) {
    results.add(value.type());
    return new Stmt.Block(
        List.of(
            returns.is("void")
                ? new Stmt.Evaluate(value.expr())
                : new Stmt.Return(value.expr(), span)));
  }

  /** A variable that nothing has bound says nothing. */
  private Ref concrete(Ref type) {
    return type.variable() != null && type.is(Names.OBJECT) ? libraries.unknown() : type;
  }

  private com.github.javaparser.Position arrowOf(Expression closure) {
    JavaFile file = member.scope.file();
    int at =
        closure instanceof MethodReferenceExpr reference
            ? file.offset(reference.getScope().getEnd().orElseThrow()) + 1
            : file.offset(closure.getBegin().orElseThrow());
    while (at < file.text().length()
        && !file.text().startsWith("->", at)
        && !file.text().startsWith("::", at)) {
      at = Text.skip(file.text(), at);
    }
    return file.position(at);
  }
}
