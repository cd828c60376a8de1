package dev.asynclint.scanner;

import com.github.javaparser.ast.body.BodyDeclaration;
import com.github.javaparser.ast.body.InitializerDeclaration;
import com.github.javaparser.ast.expr.AnnotationExpr;
import com.github.javaparser.ast.expr.Expression;
import com.github.javaparser.ast.nodeTypes.NodeWithSimpleName;
import dev.asynclint.Fix;
import dev.asynclint.model.Span;
import dev.asynclint.model.Text;
import dev.asynclint.scanner.files.JavaFile;
import dev.asynclint.scanner.files.SuppressionReader;
import java.util.List;

/** Writes {@code @SuppressWarnings}. */
public final class SuppressionFix {
  private SuppressionFix() {}

  /** The edit that accepts the finding, on the innermost method, field or class around it. */
  public static Fix of(Diagnostic diagnostic) {
    Span span = diagnostic.finding().span();
    JavaFile file = JavaFile.of(span);
    BodyDeclaration<?> member =
        file.declarationsAround(span.focus()).stream()
            .filter(
                node ->
                    node instanceof BodyDeclaration && !(node instanceof InitializerDeclaration))
            .map(node -> (BodyDeclaration<?>) node)
            .reduce((outer, inner) -> inner)
            .orElseThrow();
    String name = '"' + diagnostic.rule() + '"';
    Span whole = file.span(member, member);
    Text text = new Text(file.text());
    Fix.Edit edit =
        member
            .getAnnotationByName(SuppressionReader.ANNOTATION)
            .flatMap(
                present ->
                    present.findFirst(
                        Expression.class, value -> !(value instanceof AnnotationExpr)))
            .map(value -> extending(file.span(value, value), name))
            .orElse(
                new Fix.Edit(
                    whole.start(),
                    whole.start(),
                    "@"
                        + SuppressionReader.ANNOTATION
                        + "("
                        + name
                        + ")"
                        + (text.startsItsLine(whole.start())
                            ? text.newline() + text.indentAt(whole.start())
                            : " ")));
    return new Fix(
        "suppress "
            + diagnostic.rule()
            + " for "
            + (member instanceof NodeWithSimpleName<?> named
                ? named.getNameAsString()
                : "this field"),
        Fix.Grade.SAFE,
        whole,
        List.of(edit),
        List.of());
  }

  private static Fix.Edit extending(Span value, String name) {
    String names = value.text();
    return new Fix.Edit(
        value.start(),
        value.end(),
        "{" + name + ", " + (names.startsWith("{") ? names.substring(1) : names + "}"));
  }
}
