package dev.asynclint.analysis.state;

import dev.asynclint.analysis.EntryAnalysis;
import dev.asynclint.analysis.graph.CallGraph;
import dev.asynclint.analysis.graph.Edge;
import dev.asynclint.analysis.graph.Lane;
import dev.asynclint.analysis.graph.Site;
import dev.asynclint.analysis.value.CollectionCalls;
import dev.asynclint.analysis.value.Frame;
import dev.asynclint.analysis.value.Shapes;
import dev.asynclint.analysis.value.Value;
import dev.asynclint.catalogue.Effect;
import dev.asynclint.model.Call;
import dev.asynclint.model.Expr;
import dev.asynclint.model.Node;
import dev.asynclint.model.Type;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tells whether a request may still be writing to its input while the operator emits it. */
public final class SharedInput {
  private static final Pattern READS =
      Pattern.compile(
          "(get(?!And)|is|has|contains)([A-Z].*)?|size|length|equals|hashCode|toString|stream");

  private final EntryAnalysis entry;
  private final CallGraph graph;
  private final Type inputType;

  private SharedInput(EntryAnalysis entry, Type inputType) {
    this.entry = entry;
    this.graph = entry.graph();
    this.inputType = inputType;
  }

  public static boolean mayChangeOnAnotherThread(EntryAnalysis entry, Type inputType) {
    SharedInput search = new SharedInput(entry, inputType);
    return entry.graph().allSites().stream().anyMatch(search::givesItAway)
        || search.onOtherThreads().stream()
            .anyMatch(
                frame ->
                    frame.body().nodes().stream().anyMatch(node -> search.changes(node, frame)));
  }

  /** Unseen code may fill it in, on any thread. */
  private boolean givesItAway(Site site) {
    return site.targets().unseen()
        && site.effect() != Effect.HARMLESS
        && site.effect() != Effect.COMPLETES
        && CollectionCalls.elementsOf(site.call()) == null
        && site.call().arguments().stream().anyMatch(given -> mayBeOfIt(given, site.frame()));
  }

  private Set<Frame> onOtherThreads() {
    Deque<Edge> pending = new ArrayDeque<>();
    graph.allSites().stream()
        .flatMap(site -> graph.edgesFrom(site).stream())
        .filter(edge -> edge.lane() != Lane.Plain.CALLER && edge.lane() != Lane.Plain.OPERATOR)
        .forEach(pending::add);
    Set<Frame> frames = new HashSet<>();
    while (!pending.isEmpty()) {
      Frame frame = pending.remove().target();
      if (frames.add(frame)) {
        graph.sitesIn(frame).forEach(site -> pending.addAll(graph.edgesFrom(site)));
      }
    }
    return frames;
  }

  private boolean changes(Node node, Frame frame) {
    if (node instanceof Expr.Assign assign) {
      return assign.target().children().stream()
          .limit(1)
          .anyMatch(holder -> mayBeOfIt((Expr) holder, frame));
    }
    return node instanceof Call call
        && graph.sites().at(call, frame).targets().unseen()
        && !READS.matcher(call.method().name()).matches()
        && mayBeOfIt(call.receiver(), frame);
  }

  /** Whether it may be the input, or a part of it that can change. */
  private boolean mayBeOfIt(@Nullable Expr object, Frame frame) {
    Type type = declaredTypeOf(object);
    if (object == null || (type != null && Shapes.isValue(type))) {
      return false;
    }
    return entry.holders().isOfTheInput(object, frame)
        || (type == inputType
            && !graph.sites().values().of(object, frame).stream()
                .allMatch(Value.Made.class::isInstance));
  }

  private static @Nullable Type declaredTypeOf(@Nullable Expr expr) {
    if (expr instanceof Expr.Local local) {
      return local.variable().type();
    } else if (expr instanceof Expr.FieldRead read) {
      return read.field().type();
    } else if (expr instanceof Expr.This self) {
      return self.type();
    }
    return expr instanceof Call call ? call.method().returnType() : null;
  }
}
