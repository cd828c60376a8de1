package dev.asynclint.analysis.result;

import dev.asynclint.analysis.flow.Claim;
import dev.asynclint.analysis.flow.Exit;
import dev.asynclint.analysis.flow.Facts;
import dev.asynclint.analysis.flow.PathWalker;
import dev.asynclint.analysis.flow.Semantics;
import dev.asynclint.analysis.flow.Terms;
import dev.asynclint.analysis.graph.Site;
import dev.asynclint.analysis.graph.Sites;
import dev.asynclint.analysis.value.Frame;
import dev.asynclint.catalogue.Effect;
import dev.asynclint.model.Call;
import dev.asynclint.model.Expr;
import dev.asynclint.model.Node;
import dev.asynclint.model.Stmt;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What follows from a call's having returned: a check has passed, and a rethrow never returns. */
final class Returns {
  private final Sites sites;
  private final Map<Frame, Optional<Facts>> onReturn = new HashMap<>();

  Returns(Sites sites) {
    this.sites = sites;
  }

  /** The facts after the call; null if it cannot return. */
  @Nullable Facts after(Site site, Terms terms, Facts before) {
    Call call = site.call();
    Effect effect = site.effect();
    if (effect == Effect.THROWS) {
      return null;
    } else if (effect == Effect.REQUIRES) {
      return assuming(call.arguments().get(0), true, terms, before);
    } else if (effect == Effect.HARMLESS
        && call.method().name().matches("requireNonNull|checkNotNull")) {
      return before.and(Claim.isNull(terms.of(call.arguments().get(0))).negated());
    } else if (site.targets().unseen() || site.targets().frames().size() != 1) {
      return before;
    }
    Frame callee = site.targets().frames().get(0);
    Facts known = onReturn(callee).orElse(null);
    return known == null ? null : terms.returnedFrom(callee, call, known, before);
  }

  private static @Nullable Facts assuming(Expr condition, boolean holds, Terms terms, Facts facts) {
    if (condition instanceof Expr.Operation logic) {
      Expr.Operator operator = logic.operator();
      if (operator == Expr.Operator.NOT) {
        return assuming(logic.operands().get(0), !holds, terms, facts);
      } else if (operator == (holds ? Expr.Operator.AND : Expr.Operator.OR)) {
        Facts first = assuming(logic.operands().get(0), holds, terms, facts);
        return first == null ? null : assuming(logic.operands().get(1), holds, terms, first);
      }
    }
    Claim claim = terms.claim(condition);
    return facts.and(holds ? claim : claim.negated());
  }

  /** What holds on every return; empty if the frame always throws. */
  private Optional<Facts> onReturn(Frame frame) {
    Optional<Facts> known = onReturn.get(frame);
    if (known == null) {
      onReturn.put(frame, Optional.of(Facts.NONE));
      known =
          frame.isSource()
              ? walk(frame)
              : hasReturn(frame) ? Optional.of(Facts.NONE) : Optional.empty();
      onReturn.put(frame, known);
    }
    return known;
  }

  private static boolean hasReturn(Frame sketch) {
    return sketch.body().block().descendants().stream().anyMatch(Stmt.Return.class::isInstance);
  }

  private Optional<Facts> walk(Frame frame) {
    // Only a short method is a check or a rethrow; one that catches may return by any route.
    List<Node> nodes = frame.body().block().descendants();
    if (frame.body().block().statements().size() > 8
        || nodes.stream().anyMatch(Stmt.Try.class::isInstance)) {
      return Optional.of(Facts.NONE);
    }
    Terms terms = new Terms(sites.values(), frame);
    Semantics<Boolean> checks =
        (call, path, next) -> {
          Facts facts = after(sites.at(call, frame), terms, path.facts());
          if (facts != null) {
            next.proceed(path.knowing(facts));
          }
        };
    return PathWalker.walk(frame, terms, checks, true, Facts.NONE).stream()
        .filter(exit -> exit.reason() instanceof Exit.Returned)
        .map(exit -> terms.visibleToCaller(exit.path().facts()))
        .reduce(Facts::or);
  }
}
