package dev.asynclint.analysis.state;

import dev.asynclint.analysis.graph.CallGraph;
import dev.asynclint.analysis.graph.Edge;
import dev.asynclint.analysis.graph.Holders;
import dev.asynclint.analysis.graph.Lane;
import dev.asynclint.analysis.graph.Site;
import dev.asynclint.analysis.trace.Trace;
import dev.asynclint.analysis.value.Callees;
import dev.asynclint.analysis.value.Frame;
import dev.asynclint.analysis.value.Nesting;
import dev.asynclint.analysis.value.Scope;
import dev.asynclint.analysis.value.Value;
import dev.asynclint.analysis.value.Values;
import dev.asynclint.catalogue.Effect;
import dev.asynclint.catalogue.Entry;
import dev.asynclint.model.Call;
import dev.asynclint.model.Expr;
import dev.asynclint.model.Field;
import dev.asynclint.model.Method;
import dev.asynclint.model.Names;
import dev.asynclint.model.Node;
import dev.asynclint.model.Span;
import dev.asynclint.model.Stmt;
import dev.asynclint.model.Type;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Lists what the code of one call graph does to the fields that all records share. */
final class Accesses {
  /** What is done. */
  enum Kind {
    /** A call that only reads an object which is not thread-safe. */
    QUERY,
    /** A call that changes such an object. */
    CHANGE,
    /** A use of the field's value, other than in a log. */
    READ,
    /** An assignment of something that belongs to one record. */
    RECORD_VALUE,
    /** An update such as {@code count++}. */
    COUNT
  }

  /**
   * One access.
   *
   * @param type the class that is not thread-safe, or else the field's type
   */
  record Access(
      Field field,
      Kind kind,
      Type type,
      Visits.Worker worker,
      boolean locked,
      List<Trace.Step> steps) {}

  private static final int MAX_COPIES = 3;
  private static final int MAX_HELPERS = 4;

  /** Classes of home-made metrics, in which a lost update is accepted. */
  private static final Pattern METRICS =
      Pattern.compile(".*(Metric|Latency|Histogram|Gauge|Meter).*");

  private final CallGraph graph;
  private final Holders holders;
  private final Values values;
  private final Scope scope;
  private final Visits visits;
  private final List<Access> found = new ArrayList<>();

  private Accesses(CallGraph graph, Holders holders) {
    this.graph = graph;
    this.holders = holders;
    this.values = graph.sites().values();
    this.scope = values.scope();
    this.visits = new Visits(graph);
  }

  static List<Access> in(CallGraph graph, Holders holders) {
    Accesses search = new Accesses(graph, holders);
    for (Visits.Visit visit : search.visits.all()) {
      for (Node node : visit.frame().isSource() ? visit.frame().body().nodes() : List.<Node>of()) {
        if (node instanceof Call call) {
          search.examine(graph.sites().at(call, visit.frame()), visit);
        } else if (node instanceof Expr.FieldRead read
            && !read.field().isFinal()
            && holders.isShared(read, visit.frame())) {
          search.examine(read, visit);
        }
      }
    }
    search.found.removeIf(
        access ->
            METRICS.matcher(access.field().owner().simpleName()).matches()
                && !graph.sites().function().owns(access.field().span()));
    return search.found;
  }

  private void examine(Site site, Visits.Visit visit) {
    Call call = site.call();
    Field field =
        graph.runs(site) && site.targets().unseen()
            ? holders.sharedIn(call.receiver(), site.frame())
            : null;
    List<Type> types =
        field == null
            ? List.of()
            : values.of(call.receiver(), site.frame()).stream()
                .filter(origin -> !origin.equals(Value.Constant.NULL))
                .map(origin -> narrower(origin.type(), call.receiverType()))
                .toList();
    if (field != null
        && !(call.receiver() instanceof Expr.Local && ReusedFields.isSwapped(field, graph))
        && !types.isEmpty()
        && types.stream().allMatch(this::isNotThreadSafe)) {
      boolean changes =
          scope.catalogue().lookUp(types.get(0), call.method(), Effect.Topic.SHARING) != null;
      add(field, changes ? Kind.CHANGE : Kind.QUERY, types.get(0), call, site.step(), visit);
    }
  }

  private static Type narrower(@Nullable Type actual, Type declared) {
    return actual != null && actual.ancestry().contains(declared) ? actual : declared;
  }

  /** A subclass in the sources may add the locks that its parent lacks. */
  private boolean isNotThreadSafe(Type type) {
    Entry entry = scope.catalogue().about(type, effect -> effect.topic() == Effect.Topic.SHARING);
    return entry != null
        && entry.effect() == Effect.MUTATES
        && (type.span() == null
            || type.methods().stream().noneMatch(method -> method.is(Method.Trait.SYNCHRONIZED)));
  }

  private void examine(Expr.FieldRead read, Visits.Visit visit) {
    Frame frame = visit.frame();
    Nesting nesting = scope.nesting(frame);
    Span span = read.span() != null && read.span().isWritten() ? read.span() : frame.code().span();
    Kind kind =
        nesting.parent(read) instanceof Expr.Assign assign && Nesting.isSame(assign.target(), read)
            ? kindOf(assign, read.field(), frame)
            : onlyFeedsALog(read, frame, 0) ? null : Kind.READ;
    if (kind != null && span != null) {
      add(
          read.field(),
          kind,
          read.field().type(),
          read,
          new Trace.Step(
              frame.code(), span, (kind == Kind.READ ? "reads `" : "sets `") + read.field() + "`"),
          visit);
    }
  }

  /** What is set only in some state, such as a token or a connection, is meant for all records. */
  private @Nullable Kind kindOf(Expr.Assign assign, Field field, Frame frame) {
    if (assign.isUpdate()) {
      return Kind.COUNT;
    }
    boolean routine =
        !scope.nesting(frame).dependsOnState(assign)
            && (frame.method().name().startsWith("set")
                || runsInEveryState(frame, new HashSet<>()));
    return routine
            && !field.type().name().equals("boolean")
            && !field.type().isA(Names.THROWABLE)
            && (appendsText(assign.value(), field)
                || scope.nesting(frame).partsOf(assign.value()).stream()
                    .noneMatch(assign.target()::equals))
            && scope.nesting(frame).partsOf(assign.value()).stream()
                .anyMatch(part -> belongsToARecord(part, field, frame))
        ? Kind.RECORD_VALUE
        : null;
  }

  private static boolean appendsText(Expr value, Field field) {
    return value instanceof Expr.Operation sum
        && sum.operator() == Expr.Operator.PLUS
        && field.type().name().equals("java.lang.String");
  }

  private boolean runsInEveryState(Frame frame, Set<Frame> seen) {
    return !seen.add(frame)
        || graph.edgesInto(frame).stream()
            .filter(edge -> edge.lane() == Lane.Plain.CALLER)
            .map(Edge::site)
            .allMatch(
                caller ->
                    !scope.nesting(caller.frame()).dependsOnState(caller.call())
                        && runsInEveryState(caller.frame(), seen));
  }

  private boolean belongsToARecord(Node part, Field field, Frame frame) {
    if (part instanceof Call call) {
      Entry opening = scope.opening(call);
      return !field.is(Field.Trait.VOLATILE)
          && ((opening != null && opening.effect() == Effect.BORROWS)
              || call.method().returnType().isA("java.sql.ResultSet"));
    }
    return part instanceof Expr.Local local
        && (holders.isOfTheInput(local, frame)
            || values.of(local, frame).contains(new Value.Result())
            || (!field.is(Field.Trait.VOLATILE)
                && frame.body().parameters().contains(local.variable())
                && values.constant(local, frame) == null
                && holders.sharedIn(local, frame) == null));
  }

  /** The value goes into a log or a metric, or decides only whether to log. */
  private boolean onlyFeedsALog(Node read, Frame frame, int depth) {
    for (Node node : scope.nesting(frame).around(read)) {
      if (node instanceof Expr.Assign copy && copy.target() instanceof Expr.Local) {
        return depth < MAX_COPIES
            && frame.body().nodesAndClosures().stream()
                .filter(use -> use.equals(copy.target()) && !Nesting.isSame(use, copy.target()))
                .allMatch(use -> onlyFeedsALog(use, frame, depth + 1));
      } else if (node instanceof Call call
          && call.receiver() != null
          && isHarmless(call, frame, 0)) {
        return true;
      } else if (node instanceof Stmt) {
        return node instanceof Stmt.If test
            && !(test.then().children().isEmpty() && test.otherwise().children().isEmpty())
            && onlyLogs(test, frame);
      }
    }
    return false;
  }

  private boolean isHarmless(Call call, Frame frame, int depth) {
    Callees.Targets targets = values.callees().of(call, frame);
    return scope.effect(call) == Effect.HARMLESS
        || (depth < MAX_HELPERS
            && !targets.unseen()
            && targets.frames().stream()
                .allMatch(
                    helper ->
                        !helper.body().calls().isEmpty()
                            && helper.body().nodes().stream()
                                .allMatch(
                                    node ->
                                        node instanceof Call inner
                                            ? isHarmless(inner, helper, depth + 1)
                                            : node instanceof Expr.Assign assign
                                                ? assign.target() instanceof Expr.Local
                                                : !(node instanceof Stmt.Throw
                                                    || (node instanceof Stmt.Return exit
                                                        && exit.value() != null)))));
  }

  private boolean onlyLogs(Stmt code, Frame frame) {
    return code.descendants().stream()
        .noneMatch(
            part ->
                part instanceof Stmt.Return
                    || part instanceof Stmt.Throw
                    || (part instanceof Stmt.Evaluate step
                        && step.expression() instanceof Call call
                        && !isHarmless(call, frame, 0)));
  }

  private void add(
      Field field, Kind kind, Type type, Node node, Trace.Step step, Visits.Visit visit) {
    found.add(
        new Access(
            field,
            kind,
            type,
            visit.worker(),
            visits.isLocked(node, visit),
            visits.to(visit, step)));
  }
}
