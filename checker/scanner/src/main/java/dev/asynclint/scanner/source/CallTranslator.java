package dev.asynclint.scanner.source;

import com.github.javaparser.ast.expr.EnclosedExpr;
import com.github.javaparser.ast.expr.Expression;
import com.github.javaparser.ast.expr.LambdaExpr;
import com.github.javaparser.ast.expr.MethodCallExpr;
import com.github.javaparser.ast.expr.MethodReferenceExpr;
import com.github.javaparser.ast.expr.ObjectCreationExpr;
import com.github.javaparser.ast.expr.SuperExpr;
import com.github.javaparser.ast.stmt.ExplicitConstructorInvocationStmt;
import dev.asynclint.model.Call;
import dev.asynclint.model.Expr;
import dev.asynclint.model.Method;
import dev.asynclint.model.Names;
import dev.asynclint.model.Span;
import dev.asynclint.scanner.types.Callable;
import dev.asynclint.scanner.types.KnownType;
import dev.asynclint.scanner.types.Libraries;
import dev.asynclint.scanner.types.Overloads;
import dev.asynclint.scanner.types.Ref;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Resolves and types calls. A method that no declaration shows is made up from its use. */
final class CallTranslator {
  /** An argument: translated, or a closure that waits for its method to be chosen. */
  record Given(@Nullable Typed value, @Nullable Expression closure) {
    Overloads.Argument shape() {
      return new Overloads.Argument(
          value == null ? null : value.type(),
          closure instanceof LambdaExpr lambda ? lambda.getParameters().size() : -1,
          closure instanceof LambdaExpr lambda
              && lambda.getBody().isBlockStmt()
              && lambda
                  .getBody()
                  .findFirst(
                      com.github.javaparser.ast.stmt.ReturnStmt.class,
                      exit -> exit.getExpression().isPresent())
                  .isEmpty());
    }
  }

  private final MemberTranslator member;
  private final Libraries libraries;

  CallTranslator(MemberTranslator member) {
    this.member = member;
    this.libraries = member.libraries;
  }

  Typed call(MethodCallExpr call, Ref expected) {
    String name = call.getNameAsString();
    Span span = member.span(call, call.getName());
    Expression scope = call.getScope().orElse(null);
    if (scope == null) {
      return unqualified(name, given(call.getArguments()), span, expected);
    }
    Typed built = built(call, span);
    if (built != null) {
      return built;
    }
    KnownType owner = member.names.asType(scope);
    if (owner != null) {
      return invoke(
          Call.Dispatch.DIRECT,
          null,
          Ref.to(owner),
          name,
          given(call.getArguments()),
          span,
          expected);
    }
    Ref suggested = InferredTypes.receiverOf(name, member.scope);
    Typed receiver = member.expressions.translate(scope, suggested);
    Ref type = InferredTypes.refine(receiver.type(), suggested, name, libraries);
    Call.Dispatch dispatch =
        scope instanceof SuperExpr ? Call.Dispatch.DIRECT : Call.Dispatch.VIRTUAL;
    return invoke(
        dispatch, receiver.expr(), type, name, given(call.getArguments()), span, expected);
  }

  /** One chain from Lombok's {@code builder()} to {@code build()} is a call of the constructor. */
  private @Nullable Typed built(MethodCallExpr call, Span span) {
    Lombok.BuilderChain chain = Lombok.builderChain(call);
    if (chain == null || !(member.names.asType(chain.type()) instanceof SourceType type)) {
      return null;
    }
    List<String> fields = Lombok.builderFields(type);
    if (fields.isEmpty() || !fields.containsAll(chain.values().keySet())) {
      return null;
    }
    Given unset = new Given(new Typed(Expr.unknown(), libraries.unknown()), null);
    return construct(
        Ref.to(type),
        fields.stream()
            .map(chain.values()::get)
            .map(value -> value == null ? unset : given(List.of(value)).get(0))
            .toList(),
        span);
  }

  Typed invoke(Typed receiver, String name, List<Given> arguments, Span span) {
    return invoke(
        Call.Dispatch.VIRTUAL,
        receiver.expr(),
        receiver.type(),
        name,
        arguments,
        span,
        libraries.unknown());
  }

  Typed creation(ObjectCreationExpr creation, Ref expected) {
    Ref written = member.scope.resolve(creation.getType(), creation);
    if (written.arguments().isEmpty() && !written.type().typeParameters().isEmpty()) {
      written = diamond(written.type(), expected);
    }
    Span span = member.span(creation, creation);
    List<Given> arguments = given(creation.getArguments());
    if (creation.getAnonymousClassBody().isEmpty()) {
      return construct(written, arguments, span);
    }
    SourceType anonymous = member.scope.typeOf(creation);
    anonymous.capture(member.locals);
    Call parent = (Call) construct(written, arguments, span).expr();
    Method constructor = AnonymousConstructors.of(anonymous, parent);
    return new Typed(
        new Call(Call.Dispatch.NEW, null, anonymous, constructor, parent.arguments(), span),
        Ref.to(anonymous));
  }

  Typed construct(Ref type, List<Given> arguments, Span span) {
    return new Typed(
        invoke(Call.Dispatch.NEW, null, type, Method.CONSTRUCTOR, arguments, span, type).expr(),
        type);
  }

  Expr chained(ExplicitConstructorInvocationStmt call) {
    Ref type = call.isThis() ? Ref.to(member.owner) : member.owner.superRefs().get(0);
    return invoke(
            Call.Dispatch.DIRECT,
            new Expr.This(member.owner),
            type,
            Method.CONSTRUCTOR,
            given(call.getArguments()),
            member.span(call, call),
            libraries.unknown())
        .expr();
  }

  Typed invoke(
      Call.Dispatch dispatch,
      @Nullable Expr receiver,
      Ref owner,
      String name,
      List<Given> arguments,
      Span span,
      Ref expected) {
    List<Overloads.Argument> shapes = arguments.stream().map(Given::shape).toList();
    Callable chosen = Overloads.choose(candidates(owner.type(), name), owner.type(), shapes);
    Callable callable =
        chosen != null ? chosen : InferredTypes.method(owner, name, shapes, expected, libraries);
    Callable.Shape shape = callable.shape();

    Ref declaring = owner.as(callable.owner());
    Map<String, Ref> bindings = declaring == null ? new HashMap<>() : declaring.bindings();
    shape.typeParameters().forEach(bindings::remove);
    for (int i = 0; i < arguments.size(); i++) {
      Typed value = arguments.get(i).value();
      if (value != null) {
        Overloads.parameter(shape, shapes, i).infer(value.type(), shape.typeParameters(), bindings);
      }
    }
    List<Expr> translated = new ArrayList<>();
    for (int i = 0; i < arguments.size(); i++) {
      Given argument = arguments.get(i);
      translated.add(
          argument.value() != null
              ? argument.value().expr()
              : closure(
                  Objects.requireNonNull(argument.closure()),
                  Overloads.parameter(shape, shapes, i),
                  shape,
                  bindings));
    }
    shape.returns().infer(expected, shape.typeParameters(), bindings);
    Stream.concat(shape.typeParameters().stream(), callable.owner().typeParameters().stream())
        .filter(
            variable ->
                callable.owner() != member.owner
                    && !(shape.returns().variable() != null && !shape.returns().is(Names.OBJECT)))
        .forEach(variable -> bindings.putIfAbsent(variable, libraries.unknown()));

    boolean isStatic = callable.method().is(Method.Trait.STATIC);
    Call call =
        new Call(
            isStatic ? Call.Dispatch.DIRECT : dispatch,
            isStatic ? null : receiver,
            owner.type(),
            callable.method(),
            translated,
            span);
    Ref returned = shape.returns().substitute(bindings);
    return new Typed(
        call,
        collectsItsElements(call) ? new Ref(returned.type(), owner.arguments(), null) : returned);
  }

  /** An argument is typed before its method is chosen, so {@code toList()} has no element type. */
  private static boolean collectsItsElements(Call call) {
    return call.receiverType().name().equals("java.util.stream.Stream")
        && call.method().name().equals("collect")
        && call.arguments().size() == 1
        && call.arguments().get(0) instanceof Call collector
        && collector.method().owner().name().equals("java.util.stream.Collectors")
        && collector.method().name().matches("to(Unmodifiable)?(List|Set)");
  }

  private Expr closure(
      Expression closure, Ref parameter, Callable.Shape shape, Map<String, Ref> bindings) {
    Ref target = parameter.substitute(bindings);
    ClosureTranslator.Translated translated = member.closures.translate(closure, target);
    translated.declaredResult().infer(translated.result(), shape.typeParameters(), bindings);
    return translated.closure().expr();
  }

  private Typed unqualified(String name, List<Given> arguments, Span span, Ref expected) {
    KnownType enclosing =
        member
            .locals
            .classes()
            .filter(type -> !type.inherited(name).isEmpty())
            .findFirst()
            .orElse(null);
    if (enclosing == null) {
      List<KnownType> imported = member.scope.staticImports(name);
      KnownType owner =
          imported.stream()
              .filter(
                  type ->
                      Overloads.choose(
                              type.inherited(name),
                              type,
                              arguments.stream().map(Given::shape).toList())
                          != null)
              .findFirst()
              .orElse(imported.size() == 1 ? imported.get(0) : null);
      if (owner != null) {
        return invoke(Call.Dispatch.DIRECT, null, Ref.to(owner), name, arguments, span, expected);
      }
    }
    KnownType self = enclosing != null ? enclosing : member.owner;
    return invoke(
        Call.Dispatch.VIRTUAL, new Expr.This(self), Ref.to(self), name, arguments, span, expected);
  }

  private List<Callable> candidates(KnownType owner, String name) {
    boolean seesPrivate =
        owner instanceof SourceType type
            && type.scope() == member.scope
            && topLevel(owner).equals(topLevel(member.owner));
    return name.equals(Method.CONSTRUCTOR)
        ? owner.callables().stream().filter(each -> each.method().isConstructor()).toList()
        : owner.inherited(name).stream()
            .filter(each -> seesPrivate || !each.method().is(Method.Trait.PRIVATE))
            .toList();
  }

  private static String topLevel(KnownType type) {
    return type.name().split("\\$", 2)[0];
  }

  private Ref diamond(KnownType type, Ref expected) {
    List<String> variables = type.typeParameters();
    Ref generic =
        new Ref(
            type,
            variables.stream()
                .map(name -> new Ref(libraries.object().type(), List.of(), name))
                .toList(),
            null);
    Ref asExpected = generic.as(expected.type());
    Map<String, Ref> bindings = new HashMap<>();
    if (asExpected != null) {
      asExpected.infer(expected, variables, bindings);
    }
    variables.forEach(name -> bindings.putIfAbsent(name, libraries.unknown()));
    return generic.substitute(bindings);
  }

  private List<Given> given(List<Expression> arguments) {
    List<Given> given = new ArrayList<>();
    for (Expression argument : arguments) {
      Expression bare = argument;
      while (bare instanceof EnclosedExpr enclosed) {
        bare = enclosed.getInner();
      }
      given.add(
          bare instanceof LambdaExpr || bare instanceof MethodReferenceExpr
              ? new Given(null, bare)
              : new Given(member.expressions.translate(bare), null));
    }
    return given;
  }
}
