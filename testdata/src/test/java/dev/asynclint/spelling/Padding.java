package dev.asynclint.spelling;

import com.sun.source.tree.BlockTree;
import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.util.TreePath;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;

/** Statements of no consequence, in some of the helpers and entry points. */
final class Padding {
  private static final int MAX_STATEMENTS = 30;
  private static final int SHORT_STATEMENTS = 6;
  private static final int METHODS_FOR_EACH_PADDED = 4;

  /** None has a line break, so a mark stays with its line. */
  private static final List<String> STATEMENTS =
      List.of(
          "%1$s = %1$s * 31 + %3$d; ",
          "int %1$s_%2$d = %1$s - %3$d; ",
          "String %1$s_%2$d = \"step \" + %1$s; ",
          "for (int %1$s_%2$d = 0; %1$s_%2$d < %3$d; %1$s_%2$d++) { %1$s += %1$s_%2$d; } ");

  private Padding() {}

  static List<Attributed.Edit> in(Attributed file, Random random) {
    List<Attributed.Edit> edits = new ArrayList<>();
    for (TreePath path : file.all()) {
      if (path.getLeaf() instanceof BlockTree body
          && isPadded(path.getParentPath(), file)
          && random.nextInt(METHODS_FOR_EACH_PADDED) == 0) {
        spread(body, file, random)
            .forEach((at, text) -> edits.add(new Attributed.Edit(at, at, text)));
      }
    }
    return edits;
  }

  private static boolean isPadded(TreePath owner, Attributed file) {
    return (owner.getLeaf() instanceof MethodTree method && method.getReturnType() != null)
        || (owner.getLeaf() instanceof LambdaExpressionTree
            && file.type(owner).toString().matches("[\\w.]+\\.AsyncFunction\\b.*"));
  }

  /** Only before a statement, since the place after one may be unreachable. */
  private static Map<Integer, String> spread(BlockTree body, Attributed file, Random random) {
    List<Integer> places =
        body.getStatements().isEmpty()
            ? List.of(file.start(body) + 1)
            : body.getStatements().stream().map(file::start).toList();
    String counter = "pad" + file.start(body);
    Map<Integer, String> texts = new TreeMap<>();
    texts.put(places.get(0), "int " + counter + " = 1; ");
    // Most paddings are short, since the time of a run grows with the amount of code.
    int limit = random.nextInt(4) == 0 ? MAX_STATEMENTS : SHORT_STATEMENTS;
    for (int i = random.nextInt(limit); i > 0; i--) {
      texts.merge(
          places.get(random.nextInt(places.size())),
          STATEMENTS
              .get(random.nextInt(STATEMENTS.size()))
              .formatted(counter, i, 2 + random.nextInt(4)),
          String::concat);
    }
    return texts;
  }
}
