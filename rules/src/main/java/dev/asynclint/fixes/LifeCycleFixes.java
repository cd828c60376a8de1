package dev.asynclint.fixes;

import dev.asynclint.Fix;
import dev.asynclint.analysis.FunctionAnalysis;
import dev.asynclint.analysis.function.LifeCycle;
import dev.asynclint.analysis.state.DeadHooks;
import dev.asynclint.model.Body;
import dev.asynclint.model.Expr;
import dev.asynclint.model.Method;
import dev.asynclint.model.Names;
import dev.asynclint.model.Span;
import dev.asynclint.model.Text;
import dev.asynclint.model.Type;
import java.util.List;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.stream.Collectors;

/** Makes Flink call an {@code open} or a {@code close}. */
public final class LifeCycleFixes {
  private LifeCycleFixes() {}

  /**
   * Mends all such methods of the class at once, since a rich class may not keep the others as they
   * are.
   */
  public static List<Fix> makeCalled(Method method, FunctionAnalysis analysis) {
    Type owner = method.owner();
    LifeCycle lifeCycle = analysis.lifeCycle();
    Draft draft = new Draft(owner, analysis.scope());
    boolean isPlain = analysis.function().isDataStream() && !lifeCycle.isRich();
    List<Method> hooks =
        isPlain
            ? owner.methods().stream().filter(each -> each.name().matches("open|close")).toList()
            : List.of(method);
    boolean clashes =
        owner.methods().stream().filter(each -> each.name().equals(method.name())).count() > 1
            || lifeCycle.called().stream().anyMatch(called -> called.name().equals(method.name()))
            || owner.ancestry().stream()
                .skip(1)
                .flatMap(base -> base.methodsNamed(method.name()).stream())
                .anyMatch(inherited -> inherited.is(Method.Trait.FINAL))
            || new Family(owner, analysis.scope()).below(method.name()).findAny().isPresent();
    return !clashes
            && owner == analysis.function().type()
            && new DeadHooks(analysis).all().containsAll(hooks)
            && new Hooks(owner, analysis, draft).makeRich()
            && hooks.stream().allMatch(hook -> correct(hook, lifeCycle, draft))
        ? draft.fix(
            isPlain
                ? "extend RichAsyncFunction, so that Flink calls it"
                : "correct the signature, so that Flink calls it",
            Fix.Grade.UNSAFE)
        : List.of();
  }

  private static boolean correct(Method hook, LifeCycle lifeCycle, Draft draft) {
    Text text = draft.text();
    Span span = Objects.requireNonNull(hook.span());
    String wanted = hook.name().equals("close") ? "" : lifeCycle.openParameterFor(hook);
    MatchResult head =
        text.find(
            "(?:(?:public|protected|private)\\s+)?((?:(?:final|synchronized)\\s+)*)void\\s+\\z",
            span.start(),
            span.focus());
    Body body = Objects.requireNonNull(hook.body());
    if (wanted == null
        || head == null
        || hook.thrownTypes().stream().anyMatch(type -> type.name().equals(Names.THROWABLE))) {
      return false;
    } else if (!hook.parameterTypes().stream()
        .map(Type::name)
        .collect(Collectors.joining())
        .equals(wanted)) {
      if (body.parameters().stream()
          .anyMatch(parameter -> body.nodesAndClosures().contains(new Expr.Local(parameter)))) {
        return false;
      }
      int open = Places.parametersOf(hook, text);
      draft.replace(
          open + 1,
          text.partner(open),
          wanted.isEmpty()
              ? ""
              : draft.type(wanted)
                  + " "
                  + draft.fresh(
                      wanted.endsWith("Context") ? "context" : "parameters",
                      new Span(
                          span.file(), text.partner(open), span.end(), span.focus(), span.line())));
    }
    if (!hook.annotations().contains("Override")) {
      draft.insertBefore(span.start(), "@Override");
    }
    draft.replace(head.start(), head.start(1), "public ");
    return true;
  }
}
