package dev.asynclint.scanner.files;

import com.github.javaparser.ast.CompilationUnit;
import com.github.javaparser.ast.Node;
import com.github.javaparser.ast.expr.AnnotationExpr;
import com.github.javaparser.ast.expr.StringLiteralExpr;
import dev.asynclint.model.Suppression;
import java.util.ArrayList;
import java.util.List;

/** Reads {@code @SuppressWarnings}. */
public final class SuppressionReader {
  public static final String ANNOTATION = "SuppressWarnings";

  private SuppressionReader() {}

  static List<Suppression> in(JavaFile file) {
    CompilationUnit unit = file.text().contains(ANNOTATION) ? file.unit() : null;
    List<Suppression> all = new ArrayList<>();
    for (AnnotationExpr annotation :
        unit == null ? List.<AnnotationExpr>of() : unit.findAll(AnnotationExpr.class)) {
      Node declaration = annotation.getParentNode().orElseThrow();
      if (annotation.getName().getIdentifier().equals(ANNOTATION)) {
        for (StringLiteralExpr name : annotation.findAll(StringLiteralExpr.class)) {
          all.add(
              new Suppression(
                  name.getValue(), file.span(name, name), file.span(declaration, declaration)));
        }
      }
    }
    return all;
  }
}
