package dev.asynclint.scanner.source;

import com.github.javaparser.ast.Node;
import com.github.javaparser.ast.expr.Expression;
import com.github.javaparser.ast.expr.InstanceOfExpr;
import com.github.javaparser.ast.expr.UnaryExpr;
import com.github.javaparser.ast.stmt.BlockStmt;
import com.github.javaparser.ast.stmt.IfStmt;
import com.github.javaparser.ast.stmt.Statement;
import java.util.stream.Stream;

/** What decides where the variables of an {@code instanceof} pattern are in scope. */
final class Patterns {
  private Patterns() {}

  static boolean matchesWhenFalse(Expression condition) {
    Node test =
        condition
            .findFirst(InstanceOfExpr.class, each -> each.getPattern().isPresent())
            .orElse(null);
    return Stream.iterate(
                    test, Expression.class::isInstance, node -> node.getParentNode().orElseThrow())
                .filter(UnaryExpr.class::isInstance)
                .count()
            % 2
        == 1;
  }

  /** Whether the statement plainly cannot complete normally. */
  static boolean leaves(Statement statement) {
    if (statement instanceof BlockStmt block) {
      return block.getStatements().getLast().filter(Patterns::leaves).isPresent();
    } else if (statement instanceof IfStmt branch) {
      return leaves(branch.getThenStmt())
          && branch.getElseStmt().filter(Patterns::leaves).isPresent();
    }
    return statement.isReturnStmt()
        || statement.isThrowStmt()
        || statement.isBreakStmt()
        || statement.isContinueStmt()
        || statement.isYieldStmt();
  }
}
