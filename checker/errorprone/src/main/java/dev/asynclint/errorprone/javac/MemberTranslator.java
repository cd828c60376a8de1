package dev.asynclint.errorprone.javac;

import com.sun.tools.javac.code.Symbol.ClassSymbol;
import com.sun.tools.javac.tree.JCTree;
import com.sun.tools.javac.tree.JCTree.JCBlock;
import com.sun.tools.javac.tree.JCTree.JCMethodDecl;
import com.sun.tools.javac.tree.JCTree.JCVariableDecl;
import dev.asynclint.model.Body;
import dev.asynclint.model.Call;
import dev.asynclint.model.Expr;
import dev.asynclint.model.Field;
import dev.asynclint.model.Method;
import dev.asynclint.model.Node;
import dev.asynclint.model.Span;
import dev.asynclint.model.Stmt;
import dev.asynclint.model.Variable;
import java.util.ArrayList;
import java.util.List;
import javax.lang.model.element.ElementKind;
import org.jspecify.annotations.Nullable;

/** Translates one member of a source class, and spells out what the language leaves implicit. */
final class MemberTranslator {
  private final Method method;
  private final SourceIndex.Declaration source;
  private final TypeTable table;
  private final SymbolType owner;
  private final StatementTranslator statements;
  private final ExpressionTranslator expressions;

  MemberTranslator(Method method, SourceIndex.Declaration source, TypeTable table) {
    this.method = method;
    this.source = source;
    this.table = table;
    this.owner = (SymbolType) method.owner();
    this.statements = new StatementTranslator(this);
    this.expressions = new ExpressionTranslator(this);
  }

  Method host() {
    return method;
  }

  ClassSymbol hostClass() {
    return source.tree().sym;
  }

  TypeTable table() {
    return table;
  }

  StatementTranslator statements() {
    return statements;
  }

  ExpressionTranslator expressions() {
    return expressions;
  }

  Span span(JCTree tree) {
    return table.span(tree, source.file());
  }

  @Nullable Body method(JCMethodDecl tree) {
    if (tree.body == null) {
      return null;
    }
    List<Variable> parameters = tree.params.stream().map(p -> table.variable(p.sym)).toList();
    List<Stmt> body = new ArrayList<>(statements.block(tree.body.stats).statements());
    if (method.isConstructor()) {
      addInitialization(body, parameters);
    }
    return new Body(parameters, new Stmt.Block(body));
  }

  /** The accessor of a record's component; null for other methods that have no tree. */
  @Nullable Body implicitAccessor() {
    Field component =
        isRecord() && method.parameterTypes().isEmpty() ? owner.field(method.name()) : null;
    if (component == null) {
      return null;
    }
    Expr value = new Expr.FieldRead(new Expr.This(owner), component);
    return new Body(List.of(), new Stmt.Block(List.of(new Stmt.Return(value, unwritten()))));
  }

  Body initializers(boolean isStatic) {
    List<Stmt> body = new ArrayList<>();
    for (JCTree member : source.tree().defs) {
      if (SymbolType.isStatic(member) != isStatic) {
        continue;
      }
      if (member instanceof JCBlock block) {
        body.add(statements.block(block.stats));
      } else if (member instanceof JCVariableDecl field && field.init != null) {
        Expr target =
            new Expr.FieldRead(isStatic ? null : new Expr.This(owner), table.field(field.sym));
        body.add(new Stmt.Evaluate(new Expr.Assign(target, expressions.translate(field.init))));
      }
    }
    return new Body(List.of(), new Stmt.Block(body));
  }

  private void addInitialization(List<Stmt> body, List<Variable> parameters) {
    List<Node> nodes = new Stmt.Block(body).descendants();
    if (nodes.stream().anyMatch(this::delegatesToAnotherConstructor)) {
      return;
    }
    Expr self = new Expr.This(owner);
    Call fields =
        new Call(
            Call.Dispatch.DIRECT, self, owner, owner.initializer(false), List.of(), unwritten());
    body.add(0, new Stmt.Evaluate(fields));
    for (Variable parameter : isRecord() ? parameters : List.<Variable>of()) {
      Field component = owner.field(parameter.toString());
      Expr target = component == null ? null : new Expr.FieldRead(self, component);
      if (target != null && !nodes.contains(target)) {
        body.add(new Stmt.Evaluate(new Expr.Assign(target, new Expr.Local(parameter))));
      }
    }
  }

  private boolean delegatesToAnotherConstructor(Node node) {
    return node instanceof Call call
        && call.dispatch() == Call.Dispatch.DIRECT
        && call.method().isConstructor()
        && call.method().owner() == owner;
  }

  private boolean isRecord() {
    return hostClass().getKind() == ElementKind.RECORD;
  }

  private Span unwritten() {
    return Span.unwritten(source.file(), 0);
  }
}
