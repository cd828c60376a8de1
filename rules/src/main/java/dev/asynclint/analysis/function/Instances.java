package dev.asynclint.analysis.function;

import dev.asynclint.model.Body;
import dev.asynclint.model.Call;
import dev.asynclint.model.Closure;
import dev.asynclint.model.Expr;
import dev.asynclint.model.Method;
import dev.asynclint.model.Node;
import dev.asynclint.model.Program;
import dev.asynclint.model.Stmt;
import dev.asynclint.model.Variable;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Where the sources make a function, and whether any code but Flink's gets hold of it. */
public final class Instances {
  private final UserFunction function;
  private final List<Method> hosts;

  public Instances(UserFunction function, Program program) {
    this.function = function;
    Closure closure = function.closure();
    this.hosts =
        closure != null
            ? List.of(closure.host())
            : Stream.concat(
                    Stream.ofNullable(function.type().enclosingMethod()),
                    program
                        .callersOf(
                            function.type().name(), Set.of(Method.CONSTRUCTOR, "new")::contains)
                        .stream())
                .distinct()
                .filter(host -> host.nodesAndClosures().stream().anyMatch(this::makesOne))
                .toList();
  }

  /** Whether one goes anywhere but into {@code AsyncDataStream}, and so may be wrapped. */
  public boolean areHandedOn() {
    return hosts.stream()
        .flatMap(host -> Stream.ofNullable(host.body()))
        .anyMatch(body -> isHandedOn(this::makesOne, body, new HashSet<>()));
  }

  /** Whether another async function makes one, and so calls it in Flink's place. */
  public boolean areDelegates() {
    return hosts.stream()
        .filter(host -> !host.is(Method.Trait.STATIC))
        .anyMatch(host -> AsyncFunctions.BASE_TYPES.stream().anyMatch(host.owner()::isA));
  }

  private boolean makesOne(Node node) {
    return function.closure() != null
        ? node instanceof Closure closure && closure.span().equals(function.span())
        : node instanceof Call call
            && call.dispatch() == Call.Dispatch.NEW
            && call.method().owner() == function.type();
  }

  private static boolean isHandedOn(Predicate<Node> isInstance, Body body, Set<Variable> followed) {
    return body.nodesAndAnonymousClasses().stream()
        .filter(user -> user.children().stream().anyMatch(isInstance))
        .anyMatch(user -> handsOn(user, isInstance, body, followed));
  }

  private static boolean handsOn(
      Node user, Predicate<Node> isInstance, Body body, Set<Variable> followed) {
    if (user instanceof Expr.Assign assign && assign.target() instanceof Expr.Local local) {
      return isInstance.test(assign.value())
          && (isHandedOn(assign::equals, body, followed)
              || (followed.add(local.variable()) && isHandedOn(local::equals, body, followed)));
    } else if (user instanceof Expr.Conditional) {
      return isHandedOn(user::equals, body, followed);
    } else if (user instanceof Call call) {
      return !Wirings.isWait(call)
          && (call.arguments().stream().anyMatch(isInstance) || !onlyConfigures(call.method()));
    }
    return !(user instanceof Stmt.Evaluate);
  }

  /** As a setter does: it uses the object for its fields alone. */
  private static boolean onlyConfigures(Method method) {
    return method.span() != null
        && method.body() != null
        && !AsyncFunctions.isEntryPoint(method)
        && method.nodesAndClosures().stream()
            .noneMatch(
                node ->
                    !(node instanceof Expr.FieldRead)
                        && node.children().stream().anyMatch(Expr.This.class::isInstance));
  }
}
