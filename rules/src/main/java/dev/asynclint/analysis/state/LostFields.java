package dev.asynclint.analysis.state;

import dev.asynclint.analysis.FunctionAnalysis;
import dev.asynclint.analysis.graph.CallGraph;
import dev.asynclint.analysis.graph.Holders;
import dev.asynclint.analysis.graph.Routes;
import dev.asynclint.analysis.trace.Trace;
import dev.asynclint.analysis.value.Frame;
import dev.asynclint.analysis.value.Nesting;
import dev.asynclint.analysis.value.Scope;
import dev.asynclint.analysis.value.Value;
import dev.asynclint.analysis.value.Values;
import dev.asynclint.catalogue.Effect;
import dev.asynclint.model.Call;
import dev.asynclint.model.Expr;
import dev.asynclint.model.Field;
import dev.asynclint.model.Method;
import dev.asynclint.model.Node;
import dev.asynclint.model.Span;
import dev.asynclint.model.Stmt;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the transient fields that are set only while the function is made, and used on the task.
 */
public final class LostFields {
  /**
   * A field, and the calls that lead to a use of it.
   *
   * @param fails whether that use throws on null
   */
  public record LostField(Field field, List<Trace.Step> use, boolean fails) {}

  private static final Pattern EXPECTS_NULL =
      Pattern.compile(
          "(?i)(?!(require|check)(non|not)null$).*(null|empty|blank|default|quiet|equals).*");

  private final FunctionAnalysis analysis;
  private final Scope scope;
  private final Field field;
  private @Nullable LostField found;

  private LostFields(FunctionAnalysis analysis, Field field) {
    this.analysis = analysis;
    this.scope = analysis.scope();
    this.field = field;
  }

  public static List<LostField> in(FunctionAnalysis analysis) {
    List<Construction> constructions = Construction.ofShipped(analysis);
    List<Method> methods = analysis.function().ownMethods();
    if (methods.stream()
        .anyMatch(method -> method.name().matches("readResolve|writeReplace|readExternal"))) {
      return List.of();
    }
    List<LostField> lost = new ArrayList<>();
    for (Field field :
        constructions.stream()
            .flatMap(each -> each.stores().entrySet().stream())
            .filter(
                store ->
                    store.getKey().is(Field.Trait.TRANSIENT)
                        && isLost(store.getKey(), store.getValue(), analysis.values()))
            .map(Map.Entry::getKey)
            .distinct()
            .toList()) {
      LostFields search = new LostFields(analysis, field);
      boolean setLater =
          methods.stream()
              .filter(
                  method ->
                      !method.isConstructor()
                          && constructions.stream().noneMatch(each -> each.runs(method)))
              .anyMatch(method -> method.nodesAndClosures().stream().anyMatch(search::sets));
      Stream.ofNullable(setLater ? null : search.worstUse()).forEach(lost::add);
    }
    return lost;
  }

  /** A constant is compiled into its uses, and a default value is what the task gets anyway. */
  private static boolean isLost(Field field, Construction.Store store, Values values) {
    Value.Constant constant = values.constant(store.value(), store.frame());
    if (constant == null) {
      return !(field.isFinal()
          && store.value() instanceof Expr.Operation sum
          && sum.operator().isArithmetic());
    }
    Object value = constant.constant();
    boolean isInlined =
        field.isFinal()
            && store.frame().method().name().equals(Method.INITIALIZER)
            && field.type().name().matches("\\w+|java\\.lang\\.String");
    boolean isDefault =
        value == null
            || (!field.type().name().contains(".")
                && (value.equals(false)
                    || (value instanceof Number number && number.doubleValue() == 0)));
    return !isInlined && !isDefault;
  }

  /** Null if there is none, or if the task sets the field or expects it to be null. */
  private @Nullable LostField worstUse() {
    for (CallGraph graph : analysis.graphsOnTheTask()) {
      Holders holders = new Holders(graph, false);
      for (Frame frame : graph.frames()) {
        for (Node node : frame.body().nodes()) {
          Node user = scope.nesting(frame).parent(node);
          if (sets(node)) {
            return null;
          } else if (user != null
              && node instanceof Expr value
              && holders.sharedIn(value, frame) == field) {
            if (expectsNull(user, value)) {
              return null;
            }
            note(user, value, frame, graph);
          }
        }
      }
    }
    return found;
  }

  private void note(Node user, Expr value, Frame frame, CallGraph graph) {
    boolean fails =
        user instanceof Call call
            ? Nesting.isSame(call.receiver(), value)
            : user instanceof Expr.FieldRead
                || user instanceof Stmt.ForEach
                || user instanceof Stmt.Synchronized;
    boolean isPassedOn =
        user instanceof Call call
            ? scope.effect(call) == Effect.HARMLESS
                || !analysis.values().callees().of(call, frame).unseen()
            : user instanceof Expr.Assign || user instanceof Stmt.Return;
    Span span =
        value instanceof Expr.FieldRead read
            ? read.span()
            : user instanceof Call call ? call.span() : null;
    if (span != null && (found == null ? fails || !isPassedOn : fails && !found.fails())) {
      found =
          new LostField(
              field,
              Routes.toAll(graph)
                  .prefix(
                      frame, Trace.of(new Trace.Step(frame.code(), span, "uses `" + field + "`")))
                  .steps(),
              fails);
    }
  }

  private static boolean expectsNull(Node user, Expr value) {
    return user instanceof Expr.InstanceOf
        || (user instanceof Expr.Operation && user.children().contains(Expr.Literal.NULL))
        || (user instanceof Call call
            && !Nesting.isSame(call.receiver(), value)
            && call.receiver() == null
            && EXPECTS_NULL.matcher(call.method().name()).matches());
  }

  /** By an assignment, or by reflection, as {@code readObject} must for a final field. */
  private boolean sets(Node node) {
    return node instanceof Expr.Assign assign
        ? !assign.isUpdate()
            && assign.target() instanceof Expr.FieldRead target
            && target.field() == field
            && !assign.value().equals(Expr.Literal.NULL)
        : node instanceof Call call
            && call.method().name().endsWith("DeclaredField")
            && call.arguments().contains(new Expr.Literal(field.name()));
  }
}
