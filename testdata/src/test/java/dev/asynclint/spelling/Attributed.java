package dev.asynclint.spelling;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.Trees;
import dev.asynclint.plugin.Javac;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.ExecutableType;
import javax.lang.model.type.TypeMirror;
import javax.tools.ToolProvider;

/** A source file with its types and all its written trees, as javac sees it. */
record Attributed(JavacTask task, CompilationUnitTree unit, String text, List<TreePath> all) {
  record Edit(int start, int end, String text) {
    boolean overlaps(Edit other) {
      return start < other.end && other.start < end;
    }
  }

  static List<Attributed> all(List<Path> files) throws IOException {
    JavacTask task =
        (JavacTask)
            ToolProvider.getSystemJavaCompiler()
                .getTask(
                    null,
                    null,
                    diagnostic -> {},
                    List.of("-proc:none"),
                    null,
                    files.stream().map(Javac::source).toList());
    List<Attributed> all = new ArrayList<>();
    Iterable<? extends CompilationUnitTree> units = task.parse();
    task.analyze();
    for (CompilationUnitTree unit : units) {
      String text = unit.getSourceFile().getCharContent(true).toString();
      Attributed file = new Attributed(task, unit, text, new ArrayList<>());
      file.below(new TreePath(unit)).forEach(file.all::add);
      all.add(file);
    }
    return all;
  }

  Path path() {
    return Path.of(unit.getSourceFile().toUri());
  }

  /** The text after about half of the rewrite's chances are taken. */
  String rewritten(Rewrite rewrite, Random random) {
    List<Edit> chosen = new ArrayList<>();
    for (TreePath path : all) {
      List<Edit> edits = random.nextBoolean() ? rewrite.at(path, this) : List.of();
      if (edits.stream().noneMatch(edit -> chosen.stream().anyMatch(edit::overlaps))) {
        chosen.addAll(edits);
      }
    }
    return with(chosen);
  }

  String with(List<Edit> edits) {
    StringBuilder result = new StringBuilder(text);
    edits.stream()
        .sorted(Comparator.comparing(Edit::start).thenComparing(Edit::end).reversed())
        .forEach(edit -> result.replace(edit.start(), edit.end(), edit.text()));
    return result.toString();
  }

  /** The written trees at and under the path. */
  Stream<TreePath> below(TreePath root) {
    List<TreePath> all = new ArrayList<>(List.of(root));
    new TreePathScanner<Void, Void>() {
      @Override
      public Void scan(Tree tree, Void unused) {
        if (tree == null || end(tree) < 0) {
          return null;
        }
        all.add(new TreePath(getCurrentPath(), tree));
        return super.scan(tree, null);
      }
    }.scan(root, null);
    return all.stream();
  }

  Element element(TreePath path) {
    return Trees.instance(task).getElement(path);
  }

  TypeMirror type(TreePath path) {
    return Trees.instance(task).getTypeMirror(path);
  }

  List<? extends Element> members(DeclaredType type) {
    return task.getElements().getAllMembers((TypeElement) type.asElement());
  }

  ExecutableType asMemberOf(DeclaredType type, ExecutableElement method) {
    return (ExecutableType) task.getTypes().asMemberOf(type, method);
  }

  int start(Tree tree) {
    return (int) Trees.instance(task).getSourcePositions().getStartPosition(unit, tree);
  }

  int end(Tree tree) {
    return (int) Trees.instance(task).getSourcePositions().getEndPosition(unit, tree);
  }

  String text(Tree tree) {
    return text.substring(start(tree), end(tree));
  }

  Edit replace(Tree tree, String replacement) {
    return new Edit(start(tree), end(tree), replacement);
  }
}
