package dev.asynclint.analysis.state;

import dev.asynclint.analysis.EntryAnalysis;
import dev.asynclint.analysis.graph.CallGraph;
import dev.asynclint.analysis.graph.Holders;
import dev.asynclint.analysis.graph.Routes;
import dev.asynclint.analysis.trace.Trace;
import dev.asynclint.analysis.value.Frame;
import dev.asynclint.analysis.value.Nesting;
import dev.asynclint.analysis.value.Scope;
import dev.asynclint.model.Body;
import dev.asynclint.model.Call;
import dev.asynclint.model.Closure;
import dev.asynclint.model.Expr;
import dev.asynclint.model.Field;
import dev.asynclint.model.Method;
import dev.asynclint.model.Node;
import dev.asynclint.model.Stmt;
import dev.asynclint.model.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the changes to the input that give another outcome when they are made twice. */
public final class InputChanges {
  private static final Pattern APPENDS =
      Pattern.compile("add|addAll|addFirst|addLast|append|offer|push");
  private static final Pattern SETS = Pattern.compile("set.*|put");

  private final CallGraph graph;
  private final Holders holders;
  private final Routes routes;
  private final Scope scope;

  private InputChanges(EntryAnalysis entry) {
    this.graph = entry.graph();
    this.holders = entry.holders();
    this.routes = entry.routes();
    this.scope = graph.sites().values().scope();
  }

  /** For each, the calls that lead to it. */
  public static List<List<Trace.Step>> in(EntryAnalysis entry) {
    InputChanges search = new InputChanges(entry);
    List<List<Trace.Step>> found = new ArrayList<>();
    for (Frame frame : entry.graph().frames()) {
      for (Node node : frame.isSource() ? frame.body().nodes() : List.<Node>of()) {
        Trace.Step step =
            node instanceof Call call
                ? search.changeBy(call, frame)
                : node instanceof Expr.Assign assign ? search.changeBy(assign, frame) : null;
        if (step != null) {
          found.add(entry.routes().prefix(frame, Trace.of(step)).steps());
        }
      }
    }
    return found;
  }

  private Trace.@Nullable Step changeBy(Expr.Assign assign, Frame frame) {
    if (!(assign.target() instanceof Expr.FieldRead target)
        || target.span() == null
        || !holders.isOfTheInput(target.target(), frame)) {
      return null;
    }
    boolean builds = assign.isUpdate() || buildsOn(assign.value(), property(target), frame);
    return builds && !isMadeRepeatable(assign, property(target), frame)
        ? new Trace.Step(frame.code(), target.span(), "updates `" + target.field() + "`")
        : null;
  }

  private Trace.@Nullable Step changeBy(Call call, Frame frame) {
    Expr receiver = call.receiver();
    String name = call.method().name();
    if (receiver == null
        || !graph.runs(graph.sites().at(call, frame))
        || !holders.isOfTheInput(receiver, frame)) {
      return null;
    }
    Type type = call.receiverType();
    boolean appends =
        APPENDS.matcher(name).matches()
            && (type.isA("java.util.List")
                || type.isA("java.util.Queue")
                || type.isA("java.lang.Appendable"));
    boolean builds =
        mergesBySumming(call)
            || (sets(call.method())
                && !call.arguments().isEmpty()
                && buildsOn(
                    call.arguments().get(call.arguments().size() - 1), property(call), frame));
    String property =
        appends ? property(scope.definitions(frame.body()).lookThrough(receiver)) : property(call);
    return (appends || builds) && !isMadeRepeatable(call, property, frame)
        ? Trace.Step.calling(call, frame)
        : null;
  }

  /** As in {@code counts.merge(key, 1, Integer::sum)}. */
  private boolean mergesBySumming(Call call) {
    return call.receiverType().isA("java.util.Map")
        && call.method().name().equals("merge")
        && call.arguments().size() == 3
        && call.arguments().get(2) instanceof Closure function
        && scope.definitions(function.body()).returned().stream()
            .anyMatch(
                merged ->
                    merged instanceof Call sum
                        ? sum.method().name().matches("sum|add|concat")
                        : merged instanceof Expr.Operation plus && plus.operator().isArithmetic());
  }

  /** Whether the old value goes into a sum, a product or a concatenation. */
  private boolean buildsOn(Expr value, String property, Frame frame) {
    return scope.definitions(frame.body()).lookThrough(value) instanceof Expr.Operation sum
        && sum.operator().isArithmetic()
        && sum.operands().stream()
            .anyMatch(
                operand -> isOld(operand, property, frame) || buildsOn(operand, property, frame));
  }

  private boolean isOld(Expr written, String property, Frame frame) {
    Expr read = scope.definitions(frame.body()).lookThrough(written);
    List<CallGraph.Passed> arguments = graph.passedAs(read, frame);
    return arguments.size() == 1
        ? isOld(arguments.get(0).value(), property, arguments.get(0).site().frame())
        : property(read).equals(property)
            && holders.isOfTheInput(read instanceof Call getter ? getter.receiver() : read, frame);
  }

  private static boolean isInSight(Method method) {
    return method.span() != null && method.body() != null;
  }

  private static boolean sets(Method method) {
    return (isInSight(method) && method.parameterTypes().size() == 1)
        ? fieldSetBy(method) != null
        : SETS.matcher(method.name()).matches();
  }

  /** The field to which a method of one parameter gives that parameter. */
  private static @Nullable Field fieldSetBy(Method method) {
    Body body = method.body();
    for (Node node :
        (body == null || body.parameters().size() != 1) ? List.<Node>of() : body.nodes()) {
      if (node instanceof Expr.Assign assign
          && assign.target() instanceof Expr.FieldRead target
          && target.target() instanceof Expr.This
          && assign.value() instanceof Expr.Local given
          && Objects.requireNonNull(body).parameters().contains(given.variable())) {
        return target.field();
      }
    }
    return null;
  }

  private static @Nullable Field fieldReturnedBy(Method method) {
    List<Expr> returned =
        method.nodesAndClosures().stream()
            .flatMap(
                node ->
                    node instanceof Stmt.Return exit
                        ? Stream.ofNullable(exit.value())
                        : Stream.empty())
            .distinct()
            .toList();
    return returned.size() == 1
            && returned.get(0) instanceof Expr.FieldRead read
            && read.target() instanceof Expr.This
        ? read.field()
        : null;
  }

  /** The code resets the property first, or asks about it before it changes it. */
  private boolean isMadeRepeatable(Node change, String property, Frame frame) {
    boolean asks =
        asks(change, property, frame)
            || routes.edgesTo(frame).stream()
                .anyMatch(edge -> asks(edge.site().call(), property, edge.site().frame()));
    return asks
        || graph.frames().stream()
            .anyMatch(
                other ->
                    other.body().nodes().stream()
                        .anyMatch(
                            node ->
                                !Nesting.isSame(node, change) && resets(node, property, other)));
  }

  private boolean asks(Node guarded, String property, Frame frame) {
    Nesting nesting = scope.nesting(frame);
    return nesting.guardsOf(guarded).stream()
        .filter(guard -> !guard.descendants().contains(Expr.Literal.NULL))
        .flatMap(guard -> nesting.partsOf(guard).stream())
        .anyMatch(
            part ->
                part instanceof Expr read
                    && !property.isEmpty()
                    && property(read).equals(property));
  }

  /** A setter's own assignment is judged at its call. */
  private boolean resets(Node node, String property, Frame frame) {
    Nesting nesting = scope.nesting(frame);
    Predicate<Expr> isFresh =
        value ->
            nesting.guardsOf(node).isEmpty()
                && nesting.partsOf(value).stream()
                    .noneMatch(
                        part -> part instanceof Expr read && property(read).equals(property));
    if (node instanceof Expr.Assign assign) {
      return assign.target() instanceof Expr.FieldRead target
          && !assign.isUpdate()
          && fieldSetBy(frame.method()) == null
          && property(target).equals(property)
          && holders.isOfTheInput(target.target(), frame)
          && isFresh.test(assign.value());
    }
    if (!(node instanceof Call call)
        || call.receiver() == null
        || !holders.isOfTheInput(call.receiver(), frame)) {
      return false;
    }
    return (call.method().name().equals("clear") && !isInSight(call.method()))
        || (sets(call.method())
            && !call.arguments().isEmpty()
            && property(call).equals(property)
            && isFresh.test(call.arguments().get(call.arguments().size() - 1)));
  }

  /**
   * One name for a field, its getter and its setter, or for a constant key; empty for anything
   * else.
   */
  private static String property(Expr access) {
    if (access instanceof Expr.FieldRead read) {
      return read.field().name().toLowerCase(Locale.ROOT);
    }
    if (!(access instanceof Call call)) {
      return "";
    }
    if (isInSight(call.method())) {
      Field field =
          call.arguments().isEmpty() ? fieldReturnedBy(call.method()) : fieldSetBy(call.method());
      if (field != null) {
        return field.name().toLowerCase(Locale.ROOT);
      }
    }
    boolean keyed =
        call.arguments().size()
            == (SETS.matcher(call.method().name()).matches()
                    || call.method().name().equals("getOrDefault")
                ? 2
                : 1);
    return keyed
        ? (call.arguments().get(0) instanceof Expr.Literal key
            ? "[" + key.value() + "]"
            : "[" + call.span() + call.span().focus() + "]")
        : call.method().name().replaceFirst("^(get|set)", "").toLowerCase(Locale.ROOT);
  }
}
