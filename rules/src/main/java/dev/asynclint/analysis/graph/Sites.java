package dev.asynclint.analysis.graph;

import dev.asynclint.analysis.function.AsyncFunctions;
import dev.asynclint.analysis.function.UserFunction;
import dev.asynclint.analysis.graph.Handler.Trigger;
import dev.asynclint.analysis.value.Callees;
import dev.asynclint.analysis.value.Frame;
import dev.asynclint.analysis.value.Value;
import dev.asynclint.analysis.value.Values;
import dev.asynclint.catalogue.Effect;
import dev.asynclint.catalogue.Entry;
import dev.asynclint.model.Call;
import dev.asynclint.model.Closure;
import dev.asynclint.model.Expr;
import dev.asynclint.model.Method;
import dev.asynclint.model.Names;
import dev.asynclint.model.Type;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Puts together what the resolver and the catalogue know of each call. */
public final class Sites {

  private static final Set<Effect> DEFERS_ITS_FUNCTION =
      EnumSet.of(
          Effect.WRAPS,
          Effect.BUILDS_CACHE,
          Effect.HARMLESS,
          Effect.READY,
          Effect.MAKES_POOL,
          Effect.MAKES_UNBOUNDED_POOL);

  private static final Set<String> RELOADS = Set.of("reload", "asyncReload");

  private final UserFunction function;
  private final Values values;
  private final Callbacks callbacks;
  private final Futures futures;
  private final Lanes lanes;
  private final Map<Frame, Map<Call, Site>> sites = new HashMap<>();
  private final Map<Frame, Set<Call>> reached = new HashMap<>();

  public Sites(UserFunction function, Values values) {
    this.function = function;
    this.values = values;
    this.callbacks = new Callbacks(values);
    this.futures = new Futures(values, callbacks);
    this.lanes = new Lanes(values, futures);
  }

  public UserFunction function() {
    return function;
  }

  public Values values() {
    return values;
  }

  public Futures futures() {
    return futures;
  }

  public Site of(Value.OfCall value) {
    return at(value.call(), value.frame());
  }

  public Site at(Call call, Frame frame) {
    return sites
        .computeIfAbsent(frame, unused -> new HashMap<>())
        .computeIfAbsent(call, unused -> describe(call, frame));
  }

  Set<Call> reachedIn(Frame frame) {
    return reached.computeIfAbsent(frame, unused -> ReachedCalls.in(frame, values));
  }

  private Site describe(Call call, Frame frame) {
    Callees.Targets targets = values.callees().of(call, frame);
    if (targets.frames().stream().anyMatch(this::isAnotherFunction)) {
      return new Site(call, frame, null, new Callees.Targets(List.of(), true, false), List.of());
    }
    if (targets.guessed()
        && !targets.unseen()
        && targets.frames().stream().allMatch(target -> values.isWiredIn(target.self()))) {
      targets = new Callees.Targets(targets.frames(), false, false);
    }
    Entry entry = targets.unseen() ? entryOf(call, frame) : null;
    boolean inSources = !targets.unseen() && targets.frames().stream().allMatch(Frame::isSource);
    return new Site(
        call, frame, entry, targets, inSources ? List.of() : handlers(call, frame, entry));
  }

  /** A remote object can be held as a wider type, as Redisson's map is as a {@code Map}. */
  private @Nullable Entry entryOf(Call call, Frame frame) {
    Entry entry = values.scope().entry(call);
    if (entry != null || !call.method().is(Method.Trait.ABSTRACT)) {
      return entry;
    }
    for (Value origin : values.of(call.receiver(), frame)) {
      if (!origin.equals(Value.Constant.NULL)) {
        Type actual = origin.type();
        entry = actual == null ? null : values.scope().catalogue().lookUp(actual, call.method());
        if (entry == null || entry.effect() != Effect.BLOCKS) {
          return null;
        }
      }
    }
    return entry;
  }

  /** A function that this one delegates to is checked, and reported, by itself. */
  private boolean isAnotherFunction(Frame target) {
    return target.isSource()
        && target.code() instanceof Method method
        && !function.owns(method.span())
        && AsyncFunctions.isEntryPoint(method);
  }

  private List<Handler> handlers(Call call, Frame frame, @Nullable Entry entry) {
    Effect effect = entry == null ? null : entry.effect();
    Expr receiver = call.receiver();
    if (DEFERS_ITS_FUNCTION.contains(effect)) {
      return List.of();
    } else if (effect == Effect.LOADS && receiver != null) {
      return loaders(call, receiver, frame);
    }
    Map<Frame, Expr> found = new LinkedHashMap<>();
    for (int i = 0; i < call.arguments().size(); i++) {
      Expr argument = call.arguments().get(i);
      Type declared = call.parameterType(i);
      if (!declared.isA(Names.EXECUTOR) && !Names.isFuture(declared)) {
        callbacks.in(argument, declared, frame).forEach(handler -> found.put(handler, argument));
      }
    }
    if (effect == Effect.STARTS && receiver != null && call.arguments().isEmpty()) {
      callbacks.in(receiver, call.receiverType(), frame).forEach(run -> found.put(run, receiver));
    }
    if (receiver != null
        && entry == null
        && call.method().is(Method.Trait.ABSTRACT)
        && isWrapped(receiver, frame)) {
      // A decorator runs its function when it is called.
      return callbacks.in(receiver, call.receiverType(), frame).stream()
          .map(code -> new Handler(code, receiver, Trigger.SUCCESS, Lane.Plain.CALLER))
          .toList();
    }
    // What follows a lazy stage can still move it to another thread.
    Lane lane =
        found.isEmpty() || (entry != null && entry.lazy())
            ? Lane.Plain.UNKNOWN
            : lanes.of(call, frame, entry);
    List<Handler> handlers = new ArrayList<>();
    found.forEach(
        (code, source) ->
            handlers.add(
                new Handler(
                    code,
                    source,
                    callbacks.trigger(code, effect),
                    entry == null && callbacks.belongsToAClient(code)
                        ? Lane.Plain.CALLBACK
                        : lane)));
    return handlers;
  }

  private boolean isWrapped(Expr function, Frame frame) {
    return values.of(function, frame).stream()
        .allMatch(
            origin ->
                origin instanceof Value.Returned made
                    && values.scope().effect(made.call()) == Effect.WRAPS);
  }

  private List<Handler> loaders(Call call, Expr cache, Frame frame) {
    List<Handler> handlers = new ArrayList<>();
    for (Value origin : values.of(cache, frame)) {
      if (origin instanceof Value.Returned built) {
        Entry entry = values.scope().entry(built.call());
        if (entry != null && entry.effect() == Effect.BUILDS_CACHE) {
          Lane lane =
              entry.async()
                  ? new Lane.Pool(new Value.Returned(call, frame), Lane.Pool.Kind.OWN, null, null)
                  : Lane.Plain.CALLER;
          callbacks.inArgumentsOf(built.call(), built.frame()).stream()
              .filter(
                  loader ->
                      !RELOADS.contains(loader.method().name()) || loader.code() instanceof Closure)
              .forEach(loader -> handlers.add(new Handler(loader, cache, Trigger.SUCCESS, lane)));
        }
      }
    }
    return handlers;
  }
}
