package dev.asynclint.fixes;

import dev.asynclint.Fix;
import dev.asynclint.analysis.EntryAnalysis;
import dev.asynclint.analysis.graph.Site;
import dev.asynclint.analysis.graph.ThreadContext;
import dev.asynclint.analysis.state.Races;
import dev.asynclint.analysis.trace.Trace;
import dev.asynclint.analysis.value.Frame;
import dev.asynclint.analysis.value.Scope;
import dev.asynclint.model.Call;
import dev.asynclint.model.Expr;
import dev.asynclint.model.Names;
import dev.asynclint.model.Node;
import dev.asynclint.model.Span;
import dev.asynclint.model.Stmt;
import dev.asynclint.model.Text;
import dev.asynclint.model.Variable;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Moves what follows a wait for a future into a stage of that future. */
public final class JoinFixes {
  private static final Set<String> WIDER_THAN_THE_VALUE =
      Set.of("Object", "CharSequence", "Number", "Serializable", "Comparable", "Iterable");

  /** The call of {@code whenComplete} up to where the moved code starts, and that code. */
  private record Callback(String head, String body) {}

  private final EntryAnalysis entry;
  private final Frame frame;
  private final Scope scope;
  private final Nesting nesting;
  private final Draft draft;
  private final Text text;
  private final int brace;

  private JoinFixes(EntryAnalysis entry, Scope scope) {
    this.entry = entry;
    this.frame = entry.graph().root();
    this.scope = scope;
    this.nesting = new Nesting(frame, scope);
    this.draft = new Draft(frame.code().owner(), scope);
    this.text = draft.text();
    this.brace = Places.closingBrace(frame.code(), text);
  }

  /** Only for the entry point's one wait, in its own body. */
  public static List<Fix> of(List<Trace.Step> steps, EntryAnalysis entry, Scope scope) {
    Frame root = entry.graph().root();
    if (steps.size() != 1
        || !root.isSource()
        || entry.entryPoint().returnsResult()
        || entry.blocking(false).on(ThreadContext.Plain.OPERATOR, wait -> true).size() != 1) {
      return List.of();
    }
    return entry.graph().sitesIn(root).stream()
        .map(Site::call)
        .filter(call -> call.span().equals(steps.get(0).span()))
        .findFirst()
        .map(join -> new JoinFixes(entry, scope).move(join))
        .orElse(List.of());
  }

  private List<Fix> move(Call join) {
    List<Node> around = nesting.around(join);
    Node statement = around.get(around.size() - 2);
    Span span = Places.spanOf(statement);
    String result = new ResultUses(entry).nameAt(join.span().start(), frame);
    List<Stmt> rest =
        frame.body().block().statements().stream()
            .dropWhile(earlier -> !Nesting.isSame(earlier, statement))
            .toList();
    if (span == null
        || !span.isWritten()
        || brace < 0
        || result == null
        || !join.receiverType().isA(Names.COMPLETION_STAGE)
        || !join.arguments().isEmpty()
        || !canMove(rest)) {
      return List.of();
    }
    Callback callback;
    if (statement instanceof Stmt.Evaluate
        && around.stream().noneMatch(JoinFixes::isAChoice)
        && !text.hasComment(span.start(), span.end())) {
      callback = takingTheValue(join, statement, span, result);
    } else if (join.receiver() instanceof Expr.Local future
        && !isDeclaredIn(rest, future.variable())
        && around.stream()
            .noneMatch(
                outer -> outer instanceof Stmt.ForEach loop && loop.element() == future.variable())
        && nesting.guardsOf(join).size() == nesting.guardsOf(statement).size()) {
      callback = keepingTheWait(future.variable(), span);
    } else {
      return List.of();
    }
    String guarded =
        rest.size() == 1 && catchesAll(statement)
            ? callback.body()
            : "try {\n%s\n} catch (Exception %s) {\n\t%s.completeExceptionally(%2$s);\n}"
                .formatted(Draft.indented(callback.body()), draft.fresh("e", frame), result);
    draft.replace(
        span.start(),
        text.written(0, brace).stripTrailing().length(),
        draft
            .lines(callback.head() + Draft.indented(guarded) + "\n});", text.indentAt(span.start()))
            .stripLeading());
    return draft.fix("move the rest of the method into whenComplete", Fix.Grade.UNSAFE);
  }

  private Callback takingTheValue(Call join, Node statement, Span span, String result) {
    String error = draft.fresh("error", frame);
    Places.Declaration named = namesTheValue(statement, join);
    String value =
        named != null
            ? text.written(named.nameStart(), named.nameEnd())
            : draft.fresh("value", frame);
    String future =
        draft.moved(
            join.span().start(),
            text.before(text.code().lastIndexOf('.', Places.argumentsOf(join, text))) + 1);
    return new Callback(
        "%s.whenComplete((%s, %s) -> {\n\tif (%3$s != null) {\n\t\t%s.completeExceptionally(%3$s);\n\t\treturn;\n\t}\n"
            .formatted(future, value, error, result),
        named != null || Nesting.isSame(nesting.parent(join), statement)
            ? draft.rest(span.end(), brace)
            : draft.moved(
                (text.written(span.start(), join.span().start())
                        + value
                        + text.written(join.span().end(), brace))
                    .stripTrailing(),
                text.indentAt(span.start())));
  }

  /** The wait stays, with the user's own handling of its failure, and no longer waits. */
  private Callback keepingTheWait(Variable future, Span span) {
    return new Callback(
        "%s.whenComplete((%s, %s) -> {\n"
            .formatted(future, draft.fresh("value", frame), draft.fresh("error", frame)),
        draft.rest(span.start(), brace));
  }

  private static boolean catchesAll(Node statement) {
    return Stmt.Try.catchesOf(statement).stream()
        .filter(
            clause -> clause.types().get(0).name().matches("java\\.lang\\.(Exception|Throwable)"))
        .anyMatch(
            clause -> clause.body().descendants().stream().noneMatch(JoinFixes::declaresAFailure));
  }

  private static boolean declaresAFailure(Node node) {
    return node instanceof Stmt.Throw
        || (node instanceof Call call && !call.method().thrownTypes().isEmpty());
  }

  /** As in {@code String price = future.join();}. */
  private Places.@Nullable Declaration namesTheValue(Node statement, Call join) {
    return statement instanceof Stmt.Evaluate step
            && step.expression() instanceof Expr.Assign assign
            && Nesting.isSame(assign.value(), join)
            && assign.target() instanceof Expr.Local local
            && local.variable().type().name().contains(".")
            && !WIDER_THAN_THE_VALUE.contains(local.variable().type().simpleName())
            && scope.cfg(frame).isEffectivelyFinal(local.variable())
            && text.code().charAt(text.before(join.span().start())) == '='
        ? Places.declaration(step.span(), local.variable().name(), text)
        : null;
  }

  private static boolean isAChoice(Node node) {
    return node instanceof Expr.Conditional
        || node instanceof Expr.SwitchValue
        || (node instanceof Expr.Operation logic
            && (logic.operator() == Expr.Operator.AND || logic.operator() == Expr.Operator.OR));
  }

  /**
   * A lambda cannot use a variable that changes, and another thread must not use the function's
   * state.
   */
  private boolean canMove(List<Stmt> rest) {
    List<Node> nodes = new Stmt.Block(rest).descendantsAndClosures();
    boolean capturesAChange =
        nodes.stream()
            .anyMatch(
                node ->
                    node instanceof Expr.Local local
                        && scope.cfg(frame).declares(local.variable())
                        && !isDeclaredIn(rest, local.variable())
                        && (!scope.cfg(frame).isEffectivelyFinal(local.variable())
                            || nodes.stream()
                                .anyMatch(
                                    part ->
                                        part instanceof Expr.Assign assign
                                            && assign.target().equals(local))));
    return !capturesAChange
        && rest.stream().anyMatch(statement -> new ResultUses(entry).mentions(statement, frame))
        && !Races.touchesSharedState(entry, rest);
  }

  private boolean isDeclaredIn(List<Stmt> rest, Variable variable) {
    int start = Objects.requireNonNull(Places.spanOf(rest.get(0))).start();
    return text.find(
            "(?<!\\.)" + Text.word(variable.name()),
            Objects.requireNonNull(frame.code().span()).start(),
            start)
        == null;
  }
}
