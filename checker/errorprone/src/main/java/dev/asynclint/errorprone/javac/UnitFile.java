package dev.asynclint.errorprone.javac;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.LineMap;
import com.sun.source.util.SourcePositions;
import com.sun.tools.javac.tree.JCTree;
import com.sun.tools.javac.tree.JCTree.JCAnnotation;
import com.sun.tools.javac.tree.JCTree.JCAssign;
import com.sun.tools.javac.tree.JCTree.JCClassDecl;
import com.sun.tools.javac.tree.JCTree.JCCompilationUnit;
import com.sun.tools.javac.tree.JCTree.JCModifiers;
import com.sun.tools.javac.tree.JCTree.JCNewArray;
import com.sun.tools.javac.util.Position;
import dev.asynclint.config.Projects;
import dev.asynclint.model.CannotAnalyse;
import dev.asynclint.model.SourceFile;
import dev.asynclint.model.Span;
import dev.asynclint.model.Suppression;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A compilation unit as a source file, which makes the spans in it. */
public final class UnitFile implements SourceFile {
  /** A name in a suppression. Most are for other tools, and never need a span. */
  private record Named(String name, JCTree tree, JCTree declaration) {}

  private final JCCompilationUnit unit;
  private final Map<List<Integer>, JCTree> trees = new HashMap<>();
  private @Nullable String text;
  private @Nullable Path path;
  private final SourcePositions positions;
  private final List<Named> named = new ArrayList<>();
  private @Nullable List<Suppression> suppressions;
  private @Nullable LineMap lines;

  UnitFile(JCCompilationUnit unit, SourcePositions positions) {
    this.unit = unit;
    this.positions = positions;
  }

  /** Null for a source that is no file. */
  public static @Nullable Path pathOf(CompilationUnitTree unit) {
    URI file = unit.getSourceFile().toUri();
    if (!"file".equals(file.getScheme())) {
      return null;
    }
    try {
      // javac has resolved the links in the address, and keeps them in the name.
      Path named = Path.of(unit.getSourceFile().getName());
      return Projects.locate(Files.isSameFile(named, Path.of(file)) ? named : Path.of(file));
    } catch (IOException | InvalidPathException e) {
      return Path.of(file);
    }
  }

  public @Nullable Path path() {
    path = path == null ? pathOf(unit) : path;
    return path;
  }

  public JCCompilationUnit unit() {
    return unit;
  }

  @Override
  public List<Suppression> suppressions() {
    if (suppressions == null) {
      suppressions = new ArrayList<>();
      for (Named each : named) {
        if (span(each.tree()).isWritten()) {
          suppressions.add(
              new Suppression(each.name(), span(each.tree()), span(each.declaration())));
        }
      }
    }
    return suppressions;
  }

  public boolean suppresses(Predicate<String> name) {
    return named.stream().map(Named::name).anyMatch(name);
  }

  /** Takes note of the declaration's {@code @SuppressWarnings}. */
  void readSuppressions(JCTree declaration, JCModifiers modifiers) {
    for (JCAnnotation annotation : modifiers.annotations) {
      if (annotation.type != null
          && annotation.type.tsym.flatName().contentEquals("java.lang.SuppressWarnings")) {
        annotation.args.stream()
            .map(argument -> argument instanceof JCAssign pair ? pair.rhs : argument)
            .flatMap(
                value -> value instanceof JCNewArray all ? all.elems.stream() : Stream.of(value))
            .forEach(name -> addSuppression(name, declaration));
      }
    }
  }

  private void addSuppression(JCTree name, JCTree declaration) {
    if (name.type != null && name.type.constValue() instanceof String value) {
      named.add(new Named(value, name, declaration));
    }
  }

  @Override
  public String name() {
    String path = unit.getSourceFile().getName();
    return path.substring(
        Math.max(path.lastIndexOf('/'), path.lastIndexOf(File.separatorChar)) + 1);
  }

  @Override
  public String text() {
    if (text == null) {
      try {
        text = unit.getSourceFile().getCharContent(true).toString();
      } catch (IOException e) {
        throw new CannotAnalyse("cannot read " + name() + ": " + e.getMessage(), e);
      }
    }
    return text;
  }

  public @Nullable JCTree treeAt(Span span) {
    return trees.get(List.of(span.start(), span.end(), span.focus()));
  }

  /** Trees that javac adds have no end; those that Lombok adds stand at its annotation. */
  public Span span(JCTree tree) {
    int start = (int) positions.getStartPosition(unit, tree);
    int end = (int) positions.getEndPosition(unit, tree);
    int focus = tree.pos;
    String content = text();
    if (focus < 0 || focus >= content.length()) {
      return Span.unwritten(this, 0);
    }
    if (lines == null) {
      // The unit's own map is absent under -g:none.
      lines =
          unit.getLineMap() != null
              ? unit.getLineMap()
              : Position.makeLineMap(content.toCharArray(), content.length(), false);
    }
    int line = (int) lines.getLineNumber(focus);
    boolean generated = content.charAt(focus) == '@' && !(tree instanceof JCClassDecl);
    if (start < 0 || end < start || end > content.length() || generated) {
      return Span.unwritten(this, line);
    }
    Span span = new Span(this, start, end, focus, line);
    trees.putIfAbsent(List.of(start, end, focus), tree);
    return span;
  }
}
