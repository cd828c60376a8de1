package dev.asynclint.scanner.source;

import com.github.javaparser.ast.expr.LambdaExpr;
import com.github.javaparser.ast.expr.MethodCallExpr;
import com.github.javaparser.ast.expr.NameExpr;
import dev.asynclint.model.Method;
import dev.asynclint.model.Names;
import dev.asynclint.model.Type;
import dev.asynclint.scanner.types.Callable;
import dev.asynclint.scanner.types.KnownType;
import dev.asynclint.scanner.types.Libraries;
import dev.asynclint.scanner.types.Outline;
import dev.asynclint.scanner.types.Overloads;
import dev.asynclint.scanner.types.Ref;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What the use of a thing says about it, where no declaration is in sight. */
final class InferredTypes {
  private static final Pattern STAGE =
      Pattern.compile(
          "(then(Accept|Apply|Run|Compose|Combine|AcceptBoth)|whenComplete|exceptionally)(Async)?|handleAsync|toCompletableFuture");
  private static final Pattern VERTX_STAGE =
      Pattern.compile("onSuccess|onFailure|onComplete|toCompletionStage");

  private InferredTypes() {}

  /** The type that has a method of this name, where the name is telling. */
  static Ref receiverOf(String method, FileScope scope) {
    if (STAGE.matcher(method).matches()) {
      return scope.libraries().ref(Names.COMPLETION_STAGE);
    }
    return VERTX_STAGE.matcher(method).matches() && scope.importsFrom("io.vertx.")
        ? scope.libraries().ref("io.vertx.core.Future")
        : scope.libraries().unknown();
  }

  /** The suggested type, if the declared one cannot tell what the method is. */
  static Ref refine(Ref declared, Ref suggested, String method, Libraries libraries) {
    if (declared.type().provenance() == Type.Provenance.UNRESOLVED
        && declared.type().name().endsWith("Future")
        && method.matches("get|join|isDone")) {
      return libraries.ref(
          method.equals("join")
              ? "java.util.concurrent.CompletableFuture"
              : "java.util.concurrent.Future");
    }
    return !suggested.isUnknown()
            && declared.type().isPartlyUnknown()
            && declared.type().inherited(method).isEmpty()
        ? suggested
        : declared;
  }

  /** Only Vert.x's {@code AsyncResult} is asked whether it {@code succeeded()}. */
  static Ref parameter(String name, LambdaExpr lambda, FileScope scope) {
    Libraries libraries = scope.libraries();
    String telling =
        scope.importsFrom("io.vertx.") ? "succeeded|failed|result|cause" : "succeeded|failed";
    boolean isOutcome =
        lambda
            .findFirst(
                MethodCallExpr.class,
                call ->
                    call.getArguments().isEmpty()
                        && call.getNameAsString().matches(telling)
                        && call.getScope().filter(new NameExpr(name)::equals).isPresent())
            .isPresent();
    return isOutcome
        ? new Ref(libraries.named("io.vertx.core.AsyncResult"), List.of(libraries.unknown()), null)
        : libraries.unknown();
  }

  /** A method that takes what it is given, returns what is expected, and may throw anything. */
  static Callable method(
      Ref receiver,
      String name,
      List<Overloads.Argument> arguments,
      Ref expected,
      Libraries libraries) {
    KnownType type = receiver.type();
    Ref returns =
        type.inherited(Outline.ANY_METHOD).stream()
            .findFirst()
            .map(any -> any.shape().returns())
            .orElse(
                returnsItsOwnType(type, name)
                    ? receiver
                    : expected.variable() == null ? expected : libraries.unknown());
    List<Ref> parameters =
        arguments.stream().map(argument -> parameterFor(argument.type(), libraries)).toList();
    // The method is inherited, or generated, so it is not the source type's own.
    KnownType owner =
        type.provenance() == Type.Provenance.SOURCE && !name.equals(Method.CONSTRUCTOR)
            ? libraries.unknown().type()
            : type;
    Callable.Shape shape =
        new Callable.Shape(List.of(), parameters, false, returns, List.of(libraries.unknown()));
    return new Callable(owner, name, Set.of(Method.Trait.ABSTRACT), () -> shape, null);
  }

  /** A singleton's accessor, and the options of a gRPC stub. */
  private static boolean returnsItsOwnType(KnownType type, String method) {
    return method.equals("getInstance")
        ? !type.name().matches(".*(Factory|Utils?|Holder|Provider)")
        : type.name().endsWith("Stub") && method.startsWith("with");
  }

  /** A library knows an object of the sources by the library type that it extends. */
  private static Ref parameterFor(@Nullable Ref argument, Libraries libraries) {
    if (argument == null) {
      return libraries.unknown();
    }
    return argument.type().ancestry().stream()
        .filter(
            type ->
                type.provenance() != Type.Provenance.SOURCE
                    && !Set.of(Names.OBJECT, Names.SERIALIZABLE).contains(type.name()))
        .findFirst()
        .filter(type -> !argument.isUnknown())
        .map(type -> Ref.to((KnownType) type))
        .orElse(libraries.object());
  }
}
