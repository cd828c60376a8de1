package dev.asynclint.errorprone.javac;

import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import com.sun.tools.javac.tree.JCTree;
import com.sun.tools.javac.tree.JCTree.JCClassDecl;
import com.sun.tools.javac.tree.JCTree.JCLambda;
import com.sun.tools.javac.tree.JCTree.JCMemberReference;
import com.sun.tools.javac.tree.JCTree.JCMethodDecl;
import com.sun.tools.javac.tree.JCTree.JCMethodInvocation;
import com.sun.tools.javac.tree.JCTree.JCNewClass;
import com.sun.tools.javac.util.Name;
import dev.asynclint.Place;
import dev.asynclint.baseline.Fingerprint;
import dev.asynclint.model.Span;
import dev.asynclint.model.Text;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.regex.MatchResult;

/** Identifies a place as the scanner does, so that both read one baseline. */
public final class Fingerprints {
  private Fingerprints() {}

  /** Empty where the source is no file. */
  public static Optional<Fingerprint> of(Place place) {
    Span span = place.span();
    UnitFile file = (UnitFile) span.file();
    Path path = file.path();
    JCTree tree = file.treeAt(span);
    TreePath around = path == null || tree == null ? null : TreePath.getPath(file.unit(), tree);
    if (path == null || tree == null || around == null) {
      return Optional.empty();
    }
    Deque<String> members = new ArrayDeque<>();
    for (Tree outer : around) {
      nameOf(outer).ifPresent(members::push);
    }
    String code =
        Fingerprint.codeOf(file.text().subSequence(startOfCode(around, span), span.end()));
    return Optional.of(new Fingerprint(place.rule(), path, String.join(".", members), code));
  }

  private static Optional<String> nameOf(Tree tree) {
    Name name = null;
    if (tree instanceof JCClassDecl type) {
      name = type.name;
    } else if (tree instanceof JCMethodDecl method) {
      name = method.sym.isConstructor() ? method.sym.owner.name : method.name;
    } else if (tree instanceof JCTree.JCVariableDecl field && field.sym.isEnum()) {
      name = field.name;
    }
    return Optional.ofNullable(name).map(Name::toString).filter(written -> !written.isEmpty());
  }

  /**
   * javac points at a call's parenthesis and a class's modifiers, and the scanner at their names.
   */
  private static int startOfCode(TreePath path, Span span) {
    Tree tree = path.getLeaf();
    Text text = new Text(span.file().text());
    MatchResult name = null;
    if (tree instanceof JCMethodInvocation) {
      name =
          text.find(
              "\\p{javaJavaIdentifierPart}+\\s*\\z", span.start(), text.partner(span.end() - 1));
    } else if (tree instanceof JCClassDecl
        && path.getParentPath().getLeaf() instanceof JCNewClass made) {
      return made.clazz.getStartPosition();
    } else if (tree instanceof JCClassDecl) {
      name = text.find("(?<!\\.)\\b(?:class|interface|enum|record)\\s++", span.start(), span.end());
      return name == null ? span.start() : name.end();
    } else if (tree instanceof JCLambda) {
      return text.code().indexOf("->", span.start());
    } else if (tree instanceof JCMemberReference) {
      return text.code().lastIndexOf("::", span.end() - 1);
    } else if (tree instanceof JCTree.JCFieldAccess) {
      return text.from(span.focus() + 1);
    } else if (tree instanceof JCMethodDecl || tree instanceof JCTree.JCVariableDecl) {
      return span.focus();
    }
    return name == null ? span.start() : name.start();
  }
}
