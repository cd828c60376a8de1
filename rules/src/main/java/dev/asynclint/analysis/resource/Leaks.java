package dev.asynclint.analysis.resource;

import dev.asynclint.analysis.FunctionAnalysis;
import dev.asynclint.analysis.function.AsyncFunctions;
import dev.asynclint.analysis.function.LifeCycle;
import dev.asynclint.analysis.function.UserFunction;
import dev.asynclint.analysis.graph.CallGraph;
import dev.asynclint.analysis.graph.Routes;
import dev.asynclint.analysis.graph.Site;
import dev.asynclint.analysis.state.DeadHooks;
import dev.asynclint.analysis.value.Frame;
import dev.asynclint.analysis.value.Scope;
import dev.asynclint.analysis.value.Value;
import dev.asynclint.catalogue.Effect;
import dev.asynclint.catalogue.Entry;
import dev.asynclint.model.Call;
import dev.asynclint.model.Expr;
import dev.asynclint.model.Field;
import dev.asynclint.model.Method;
import dev.asynclint.model.Names;
import dev.asynclint.model.Node;
import dev.asynclint.model.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the resources that {@code open} makes and nothing releases. */
public final class Leaks {
  /**
   * A resource that is never released.
   *
   * @param release the name of its method that would do it
   * @param holder null where no field is in charge of it
   */
  public record Leak(Resource resource, String release, @Nullable Holder holder) {}

  /**
   * The field that is in charge of a resource.
   *
   * @param holdsItself false where it holds the resource's owner
   * @param release the owner's method that releases it, if it has one
   */
  public record Holder(Field field, boolean holdsItself, @Nullable Method release) {}

  private static final Pattern RELEASES =
      Pattern.compile(
          "(?i).*(close|shutdown|stop|dispose|release|destroy|quit|disconnect|cancel|terminate).*");

  private final FunctionAnalysis analysis;
  private final Scope scope;
  private final CallGraph open;
  private final Routes routes;

  private Leaks(FunctionAnalysis analysis, CallGraph open) {
    this.analysis = analysis;
    this.scope = analysis.scope();
    this.open = open;
    this.routes = Routes.onOperatorThread(open);
  }

  public static List<Leak> in(FunctionAnalysis analysis) {
    UserFunction function = analysis.function();
    LifeCycle lifeCycle = analysis.lifeCycle();
    if (!function.isConcrete()
        || function.type().isPartlyUnknown()
        || new DeadHooks(analysis)
            .all().stream().anyMatch(method -> method.name().equals("close"))) {
      return List.of();
    }
    List<Leak> found = new ArrayList<>();
    for (Method method : lifeCycle.opening()) {
      Leaks search = new Leaks(analysis, analysis.graphOf(method));
      search.open.allSites().stream()
          .map(search::leakAt)
          .filter(Objects::nonNull)
          .forEach(found::add);
    }
    return found;
  }

  private @Nullable Leak leakAt(Site site) {
    if (scope.opening(site.call()) == null
        || !routes.frames().contains(site.frame())
        || routes.isDoubtful(site.frame())
        || site.frame().isInStrangersJar()
        || isAnotherFunctions(site)) {
      return null;
    }
    Custody custody = new Custody(site, open);
    Entry release =
        custody.declaredTypes().stream()
            .map(type -> scope.catalogue().about(type, Effect.RELEASES::equals))
            .filter(Objects::nonNull)
            .findFirst()
            .orElse(null);
    return release == null
            || !isHeldHere(site)
            || custody.escapes()
            || hasAParent(site)
            || isReleased(custody)
        ? null
        : new Leak(
            new Resource(
                site,
                Objects.requireNonNull(scope.opening(site.call())).what(),
                routes.to(site),
                custody.fields()),
            release.methods().get(0).pattern(),
            holderOf(custody));
  }

  /** An object that was handed the resource is in charge of it only if it can release it. */
  private @Nullable Holder holderOf(Custody custody) {
    List<Holder> holders = new ArrayList<>();
    for (Custody.Keeper keeper : custody.keepers()) {
      boolean holdsItself = keeper.distance() == 0;
      Method release = holdsItself ? null : releaseBy(keeper.field().type(), custody);
      if (holdsItself || !keeper.wasHandedIt() || release != null) {
        holders.add(new Holder(keeper.field(), holdsItself, release));
      }
    }
    return holders.stream()
        .filter(
            holder ->
                holder.holdsItself()
                    && scope.catalogue().about(holder.field().type(), Effect.RELEASES::equals)
                        != null)
        .findFirst()
        .or(() -> holders.stream().findFirst())
        .orElse(null);
  }

  private @Nullable Method releaseBy(Type owner, Custody custody) {
    return owner.ancestry().stream()
        .filter(scope::follows)
        .flatMap(type -> type.methods().stream())
        .filter(
            method ->
                RELEASES.matcher(method.name()).matches()
                    && method.is(Method.Trait.PUBLIC)
                    && method.parameterTypes().isEmpty()
                    && Scope.dispatch(owner, method) == method)
        .filter(
            method ->
                method.calls().stream()
                    .anyMatch(
                        call ->
                            RELEASES.matcher(call.method().name()).matches()
                                && call.receiver() instanceof Expr.FieldRead part
                                && custody.fields().contains(part.field())))
        .findFirst()
        .orElse(null);
  }

  /**
   * Closing a client closes the connections that were taken from it, so the client is the one to
   * report.
   */
  private boolean hasAParent(Site site) {
    return site.call().children().stream()
        .flatMap(part -> analysis.values().of(part, site.frame()).stream())
        .anyMatch(
            origin ->
                origin instanceof Value.OfCall parent
                    && scope.opening(parent.call()) != null
                    && !parent.call().method().returnType().isA(Names.EXECUTOR)
                    && isHeldHere(open.sites().of(parent)));
  }

  private boolean isHeldHere(Site site) {
    Custody custody = new Custody(site, open);
    return custody.isHeld() && !isSingleton(site, custody);
  }

  private boolean isSingleton(Site site, Custody custody) {
    boolean guarded =
        routes
            .sitesTo(site)
            .anyMatch(
                step ->
                    !step.frame().isSource()
                        || scope.nesting(step.frame()).guardsOf(step.call()).stream()
                            .flatMap(guard -> scope.nesting(step.frame()).partsOf(guard).stream())
                            .anyMatch(
                                part ->
                                    part instanceof Expr.FieldRead read
                                        && read.target() == null
                                        && !read.field().isEnumConstant()));
    return guarded
        && (custody.fields().isEmpty()
            || custody.fields().stream().anyMatch(field -> field.is(Field.Trait.STATIC)));
  }

  /** A function that this one delegates to is checked by itself. */
  private boolean isAnotherFunctions(Site site) {
    return routes.edgesTo(site.frame()).stream()
        .map(edge -> edge.target().code().owner())
        .anyMatch(
            owner ->
                !analysis.function().type().ancestry().contains(owner)
                    && AsyncFunctions.BASE_TYPES.stream().anyMatch(owner::isA));
  }

  private boolean isReleased(Custody custody) {
    List<CallGraph> closing =
        analysis.lifeCycle().closing().stream().map(analysis::graphOf).toList();
    for (CallGraph graph : analysis.graphsOnTheTask()) {
      for (Frame frame : graph.frames()) {
        for (Node node : frame.body().nodesAndClosures()) {
          if ((node instanceof Call call
                  && RELEASES.matcher(call.method().name()).matches()
                  && custody.is(call.receiver(), frame))
              || (closing.contains(graph) && mayRelease(node, frame, custody))) {
            return true;
          }
        }
      }
    }
    return false;
  }

  /**
   * In {@code close}, the resource goes out of sight, or something that could be it is released.
   */
  private boolean mayRelease(Node node, Frame frame, Custody custody) {
    if (node instanceof Expr.Operation array && array.operator() == Expr.Operator.ARRAY) {
      return array.operands().stream().anyMatch(element -> custody.holds(element, frame));
    }
    if (!(node instanceof Call call) || scope.effect(call) == Effect.HARMLESS) {
      return false;
    }
    boolean unseen = analysis.values().callees().of(call, frame).unseen();
    if (call.arguments().stream().anyMatch(argument -> custody.holds(argument, frame))) {
      return unseen || RELEASES.matcher(call.method().name()).matches();
    }
    boolean couldBeIt =
        custody.declaredTypes().stream()
                .anyMatch(type -> type.ancestry().contains(call.receiverType()))
            || call.receiverType().name().matches("java\\..*Closeable|\\?");
    return unseen
        && RELEASES.matcher(call.method().name()).matches()
        && call.receiver() != null
        && (custody.holds(call.receiver(), frame)
            || (couldBeIt
                && analysis.values().of(call.receiver(), frame).stream()
                    .anyMatch(
                        origin ->
                            !(origin instanceof Value.Constant)
                                && !(origin instanceof Value.OfCall made
                                    && scope.opening(made.call()) != null))));
  }
}
