package dev.asynclint.fixes;

import dev.asynclint.Fix;
import dev.asynclint.analysis.EntryAnalysis;
import dev.asynclint.analysis.FunctionAnalysis;
import dev.asynclint.analysis.exec.Defect;
import dev.asynclint.analysis.trace.Trace;
import dev.asynclint.analysis.value.Frame;
import dev.asynclint.analysis.value.Scope;
import dev.asynclint.model.Call;
import dev.asynclint.model.Expr;
import dev.asynclint.model.Node;
import dev.asynclint.model.Span;
import dev.asynclint.model.Stmt;
import dev.asynclint.model.Text;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Completes the result on a path that leaves it open. */
public final class GapFixes {
  /** Where a statement can go: the node that it joins, and how to write it there. */
  private record Slot(Node node, boolean isLastChance, BiConsumer<Draft, String> fill) {}

  private final Frame frame;
  private final ResultUses uses;
  private final Scope scope;
  private final Text text;

  private GapFixes(Frame frame, ResultUses uses, Scope scope) {
    this.frame = frame;
    this.uses = uses;
    this.scope = scope;
    this.text = scope.text(Objects.requireNonNull(frame.code().owner().span()).file());
  }

  public static List<Fix> of(Defect defect, EntryAnalysis entry, FunctionAnalysis analysis) {
    List<Trace.Step> steps = defect.trace().steps();
    Trace.Step gap = steps.get(steps.size() - 1);
    Frame frame = Places.frameOf(gap, entry);
    String result = frame == null ? null : new ResultUses(entry).nameAt(gap.span().start(), frame);
    Slot slot =
        frame == null
            ? null
            : new GapFixes(frame, new ResultUses(entry), analysis.scope()).slotAt(gap.span());
    if (frame == null || result == null || slot == null || !slot.isLastChance()) {
      return List.of();
    }
    Answers answers = new Answers(result, frame, entry, analysis);
    String failure = Answers.failureAt(slot.node(), frame, analysis.scope());
    boolean isCaught = new Nesting(frame, analysis.scope()).catchAround(slot.node()) != null;
    Set<Boolean> failing =
        analysis.defects(entry, Defect.Kind.LEFT_OPEN).stream()
            .filter(other -> other.trace().steps().contains(gap))
            .map(Defect::onFailure)
            .collect(Collectors.toSet());
    boolean isShared =
        failure != null
            && !isCaught
            && (sharesItsTest(slot, failure, frame, analysis.scope()) || failing.size() > 1);
    if (failure != null && defect.onFailure() && !isShared) {
      boolean safe =
          Safety.ofFailingIn(frame, defect, entry, analysis)
              && !mayBeAnsweredAlready(slot, frame, entry, analysis.scope());
      return answers.write(
          answers
              .passing(failure)
              .as(Safety.titleOfFailing(Answers.PASSING, entry, analysis), Fix.Grade.safeIf(safe)),
          slot.fill());
    }
    return Stream.of(answers.failingSooner(), answers.nothing())
        .map(answer -> failure != null && isShared ? answers.passingAny(failure, answer) : answer)
        .flatMap(answer -> answers.write(answer, slot.fill()).stream())
        .toList();
  }

  /** A catch can follow a request that is under way, and whose answer it would now forestall. */
  private static boolean mayBeAnsweredAlready(
      Slot slot, Frame frame, EntryAnalysis entry, Scope scope) {
    Nesting nesting = new Nesting(frame, scope);
    return nesting.catchAround(slot.node()) != null
        && entry.graph().sitesIn(frame).stream()
            .filter(
                site ->
                    !new ResultUses(entry).settles(site)
                        && new ResultUses(entry).mentions(site.call(), frame)
                        && nesting.catchAround(site.call()) == null)
            .anyMatch(
                site ->
                    nesting.around(site.call()).stream()
                        .takeWhile(node -> !(node instanceof Stmt.Try))
                        .anyMatch(
                            node ->
                                nesting.parent(node) instanceof Stmt.Block block
                                    && !Nesting.isSame(
                                        node,
                                        block.statements().get(block.statements().size() - 1))));
  }

  private @Nullable Slot slotAt(Span gap) {
    for (Node node : frame.body().nodes()) {
      for (Stmt.Catch clause : Stmt.Try.catchesOf(node)) {
        if (clause.span().equals(gap)) {
          return atTheEnd(clause.body(), gap.end() - 1);
        }
      }
      if (node instanceof Call call
          && call.span().equals(gap)
          && call.method().name().equals("ifPresent")) {
        return whenAbsent(call);
      } else if (node instanceof Stmt statement
          && gap.equals(Places.spanOf(node))
          && !gap.equals(frame.code().span())) {
        return at(statement, gap);
      }
    }
    int brace = gap.equals(frame.code().span()) ? Places.closingBrace(frame.code(), text) : -1;
    return brace < 0 || uses.mentions(frame.body().block(), frame)
        ? null
        : atTheEnd(frame.body().block(), brace);
  }

  private @Nullable Slot at(Stmt statement, Span span) {
    if (statement instanceof Stmt.Return) {
      return beforeReturn(statement, span);
    } else if (statement instanceof Stmt.If branch) {
      return inBranch(branch);
    }
    // After a search that returns on its first match.
    boolean onlyReturns =
        statement.descendants().stream().noneMatch(Stmt.Jump.class::isInstance)
            && statement.descendants().stream()
                .filter(node -> node instanceof Stmt.Evaluate && uses.mentions(node, frame))
                .allMatch(
                    node ->
                        new Nesting(frame, scope).parent(node) instanceof Stmt.Block block
                            && Nesting.endsInReturn(block));
    return onlyReturns && Places.isInABlock(span, text)
        ? new Slot(
            statement,
            uses.isLastChance(statement, frame),
            (draft, answer) -> draft.insertAfter(span, answer))
        : null;
  }

  private Slot beforeReturn(Stmt exit, Span span) {
    boolean answeredBefore = uses.mayBeAnsweredBefore(exit, frame);
    return new Slot(
        exit,
        !answeredBefore && uses.isLastChanceOfCallers(frame),
        (draft, answer) -> {
          if (Places.isInABlock(span, text)) {
            draft.insertBefore(span.start(), answer);
          } else {
            draft.replace(
                text.before(span.start()) + 1,
                span.end(),
                " {"
                    + draft.lines(
                        Draft.indented(
                                answer
                                    + "\n"
                                    + draft.rest(text.before(span.start()) + 1, span.end()))
                            + "\n}",
                        text.indentAt(text.before(span.start()))));
          }
        });
  }

  private @Nullable Slot inBranch(Stmt.If branch) {
    int thenStart = text.from(text.code().indexOf(')', branch.conditionSpan().end()) + 1);
    if (text.code().charAt(thenStart) != '{'
        || uses.mentions(branch.then(), frame) == uses.mentions(branch.otherwise(), frame)
        || uses.mentions(branch.condition(), frame)) {
      return null;
    }
    int thenEnd = text.partner(thenStart);
    if (!uses.mentions(branch.then(), frame)) {
      return atTheEnd(branch.then(), thenEnd);
    } else if (thenEnd + 1 == branch.span().end()) {
      return new Slot(
          branch,
          uses.isLastChance(branch, frame) && !uses.mayBeAnsweredBefore(branch, frame),
          (draft, answer) ->
              draft.insert(
                  thenEnd + 1,
                  " else {" + draft.lines(Draft.indented(answer) + "\n}", text.indentAt(thenEnd))));
    }
    return text.find("\\G\\s*else\\s*\\{", thenEnd + 1, branch.span().end()) == null
        ? null
        : atTheEnd(branch.otherwise(), branch.span().end() - 1);
  }

  private @Nullable Slot atTheEnd(Stmt block, int brace) {
    List<? extends Node> statements = block.children();
    Node last = statements.isEmpty() ? null : statements.get(statements.size() - 1);
    if (last instanceof Stmt.Return exit) {
      return beforeReturn(exit, exit.span());
    }
    Node anchor =
        statements.isEmpty()
                && block instanceof Stmt.Block
                && new Nesting(frame, scope).parent(block) == null
            ? frame.body().block()
            : block;
    return last instanceof Stmt.Jump
            || last instanceof Stmt.Throw
            || uses.mentions(block, frame)
            || (Places.returnsAValue(frame) && Nesting.isSame(anchor, frame.body().block()))
        ? null
        : new Slot(
            anchor,
            uses.isLastChance(anchor, frame) && !uses.mayBeAnsweredBefore(anchor, frame),
            (draft, answer) -> draft.append(brace, answer));
  }

  /** Java 8 has no {@code ifPresentOrElse}. */
  private @Nullable Slot whenAbsent(Call ifPresent) {
    Span statement = Places.statementOf(ifPresent, new Nesting(frame, scope));
    return statement == null
            || !(ifPresent.receiver() instanceof Expr.Local optional)
            || !Places.isInABlock(statement, text)
        ? null
        : new Slot(
            ifPresent,
            uses.isLastChance(ifPresent, frame),
            (draft, answer) ->
                draft.insertAfter(
                    statement,
                    "if (!%s.isPresent()) {\n%s\n}"
                        .formatted(optional.variable(), Draft.indented(answer))));
  }

  /** As in {@code error != null || value == null}, which a failure and a miss both pass. */
  private static boolean sharesItsTest(Slot slot, String failure, Frame frame, Scope scope) {
    return new Nesting(frame, scope)
        .around(slot.node()).stream()
            .anyMatch(
                node ->
                    node instanceof Stmt.If branch
                        && branch.condition() instanceof Expr.Operation logic
                        && (logic.operator() == Expr.Operator.OR
                            || logic.operator() == Expr.Operator.AND)
                        && logic.descendants().stream()
                            .anyMatch(
                                part ->
                                    part instanceof Expr.Local local
                                        && (failure + ".").startsWith(local.variable() + ".")));
  }
}
