package dev.asynclint.analysis.blocking;

import dev.asynclint.analysis.graph.CallGraph;
import dev.asynclint.analysis.graph.Search;
import dev.asynclint.analysis.graph.Site;
import dev.asynclint.analysis.value.Frame;
import dev.asynclint.analysis.value.Scope;
import dev.asynclint.analysis.value.Value;
import dev.asynclint.analysis.value.Values;
import dev.asynclint.catalogue.Effect;
import dev.asynclint.catalogue.Entry;
import dev.asynclint.model.Call;
import dev.asynclint.model.Expr;
import dev.asynclint.model.Method;
import dev.asynclint.model.Names;
import dev.asynclint.model.Node;
import dev.asynclint.model.Stmt;
import dev.asynclint.model.Type;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Decides whether one call waits: by the catalogue, or else by what its declaration suggests. */
public final class Waits {
  private static final Pattern BLOCKING_NAME =
      Pattern.compile(
          "(?!(?:is|set|has|with|can|on|enable|disable|configure)[A-Z])"
              + "(?:[a-z]\\w*(?<!Non|A)(?:Sync|Blocking|Synchronously)|blocking[A-Z]\\w*)");
  private static final String ANY_CLIENT =
      "a non-blocking form of this call, and complete the result in its callback";

  private final CallGraph graph;
  private final Values values;
  private final Scope scope;

  private final Map<Site, Optional<Search.Match<Wait>>> known = new HashMap<>();

  public Waits(CallGraph graph) {
    this.graph = graph;
    this.values = graph.sites().values();
    this.scope = values.scope();
  }

  public Search.@Nullable Match<Wait> at(Site site) {
    return known.computeIfAbsent(site, unused -> Optional.ofNullable(decide(site))).orElse(null);
  }

  public boolean mayWait(Site site) {
    return at(site) != null;
  }

  private Search.@Nullable Match<Wait> decide(Site site) {
    Entry entry = site.entry();
    if (entry == null && joinsAFreshResult(site.call())) {
      return new Search.Match<>(
          new Wait(
              Effect.JOINS,
              "what looks like a future",
              "a callback, and complete the result there",
              "",
              true),
          true,
          2);
    } else if (entry == null) {
      String reason = reasonToGuess(site);
      return reason == null
          ? null
          : new Search.Match<>(
              new Wait(Effect.BLOCKS, site.call() + ", " + reason, ANY_CLIENT, "", true), true, 2);
    }
    Effect effect = entry.effect();
    if (!effect.waits()
        || hasZeroTimeLimit(site)
        || (effect == Effect.CONNECTS && isKeptInAMap(site))) {
      return null;
    }
    boolean doubtful =
        effect == Effect.THROTTLES
            || (effect == Effect.PAUSES && waitsAtALimit(site))
            || !site.targets().frames().isEmpty();
    Wait wait = new Wait(effect, entry.what(), entry.instead(), entry.library(), false);
    return new Search.Match<>(wait, doubtful, effect == Effect.CONNECTS ? 1 : 0);
  }

  /** As in {@code client.send(request).join()}, where the type in the middle is not known. */
  private static boolean joinsAFreshResult(Call call) {
    String name = call.method().name();
    return call.receiverType().provenance() == Type.Provenance.UNRESOLVED
        && call.receiver() instanceof Call request
        && (request.method().name().endsWith("Async")
            || (!request.arguments().isEmpty() && !request.method().name().equals("get")))
        && (call.arguments().isEmpty()
            ? name.matches("join|block")
            : name.equals("get") && call.argumentOfType(Names.TIME_UNIT) != null);
  }

  /** As in {@code while (inFlight.get() >= max) sleep(5)}, a semaphore written by hand. */
  private boolean waitsAtALimit(Site site) {
    return scope.nesting(site.frame()).around(site.call()).stream()
        .map(
            node ->
                node instanceof Stmt.Loop loop
                    ? loop.condition()
                    : node instanceof Stmt.If branch ? branch.condition() : node)
        .anyMatch(
            test ->
                test instanceof Expr.Operation
                    && test.descendants().stream().anyMatch(Waits::comparesACount));
  }

  private static boolean comparesACount(Node node) {
    return node instanceof Expr.Operation test
        && test.operator().isOrdering()
        && test.operands().stream()
            .anyMatch(
                side ->
                    side instanceof Call count
                        && count.receiver() instanceof Expr.FieldRead
                        && count.arguments().isEmpty()
                        && count
                            .method()
                            .name()
                            .matches("get|size|sum|(int|long)Value|incrementAndGet"));
  }

  private boolean hasZeroTimeLimit(Site site) {
    Expr limit =
        site.call().argumentOfType(Names.TIME_UNIT) == null
            ? null
            : site.call().argumentOfType("long");
    Value.Constant constant = limit == null ? null : values.constant(limit, site.frame());
    return constant != null
        && constant.constant() instanceof Number number
        && number.longValue() <= 0;
  }

  /** A connection that goes into a registry is made once for each address, not for each record. */
  private boolean isKeptInAMap(Site connect) {
    if (!connect.call().method().name().matches("connect|<init>|\\w*Connection")) {
      return false;
    }
    for (Frame frame : graph.frames()) {
      for (Site site : graph.sitesIn(frame)) {
        if (site.call().receiverType().isA("java.util.Map")
            && site.call().method().name().matches("put.*|computeIfAbsent")) {
          Set<Value> kept =
              new HashSet<>(
                  values.of(
                      site.call().arguments().get(site.call().arguments().size() - 1), frame));
          site.handlers().forEach(maker -> kept.addAll(values.returnedBy(maker.frame())));
          if (kept.stream()
              .anyMatch(
                  value ->
                      value instanceof Value.OfCall made
                          && isMadeFrom(made.call(), connect.call()))) {
            return true;
          }
        }
      }
    }
    return false;
  }

  /** The connection itself, or a view of it such as {@code connect().async()}. */
  private static boolean isMadeFrom(Call value, Call connect) {
    return value == connect || (value.receiver() == connect && value.arguments().isEmpty());
  }

  private @Nullable String reasonToGuess(Site site) {
    Method method = site.call().method();
    List<Frame> targets = site.targets().frames();
    if (method.annotations().contains("Blocking")
        || targets.stream()
            .anyMatch(t -> t.code() instanceof Method m && m.annotations().contains("Blocking"))) {
      return "which is annotated @Blocking";
    }
    if (targets.isEmpty()
        && site.call().receiverType().name().endsWith("BlockingStub")
        && site.call().arguments().size() == 1
        && !method.name().matches("with[A-Z].*|equals")) {
      return "a method of a blocking gRPC stub";
    }
    // The catalogue has had its say on the libraries that it covers.
    boolean catalogued =
        !scope.follows(method.owner())
            && (!method.owner().isPartlyUnknown() || scope.catalogue().covers(method.owner()));
    if (catalogued || !targets.stream().allMatch(Frame::isInStrangersJar)) {
      return null;
    }
    if (targets.isEmpty()
        && method.thrownTypes().stream().anyMatch(type -> type.isA("java.sql.SQLException"))
        && method.parameterTypes().stream().noneMatch(Waits::isJdbcData)) {
      return "which declares SQLException";
    }
    Type owner = method.owner();
    return BLOCKING_NAME.matcher(method.name()).matches()
            && (owner.provenance() != Type.Provenance.SOURCE
                || scope.program().closuresOf(owner.name()).isEmpty())
            && !Names.isFuture(method.returnType())
        ? "whose name says that it blocks"
        : null;
  }

  /** A method that is given a row or a statement maps or binds it. */
  private static boolean isJdbcData(Type type) {
    return type.isA("java.sql.ResultSet") || type.isA("java.sql.PreparedStatement");
  }
}
