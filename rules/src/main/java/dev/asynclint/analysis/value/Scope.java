package dev.asynclint.analysis.value;

import dev.asynclint.analysis.ir.Bodies;
import dev.asynclint.catalogue.Catalogue;
import dev.asynclint.catalogue.Effect;
import dev.asynclint.catalogue.Entry;
import dev.asynclint.catalogue.Library;
import dev.asynclint.catalogue.Meaning;
import dev.asynclint.model.Body;
import dev.asynclint.model.Call;
import dev.asynclint.model.Method;
import dev.asynclint.model.Program;
import dev.asynclint.model.SourceFile;
import dev.asynclint.model.Text;
import dev.asynclint.model.Type;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The code that the analyses may look into, and what is known of it in any context. */
public final class Scope {
  private final Program program;
  private final Bodies bodies = new Bodies();
  private final Map<Call, Optional<Meaning>> meanings = new HashMap<>();
  private final Catalogue catalogue;
  private final Function<SourceFile, Catalogue> catalogues;
  private final Set<String> organisations;
  private final Map<Call, Optional<Entry>> entries = new HashMap<>();
  private final Map<Type, Boolean> followed = new HashMap<>();
  private final Map<Body, Definitions> definitions = new HashMap<>();

  private final Map<Body, Nesting> nestings = new HashMap<>();

  private final Map<SourceFile, Text> texts = new HashMap<>();

  /**
   * A view of the program for the functions that share a catalogue.
   *
   * @param catalogue that of the function under check
   * @param catalogues that of each file, since a helper's module may describe its own clients
   */
  public Scope(Program program, Catalogue catalogue, Function<SourceFile, Catalogue> catalogues) {
    this.catalogues = catalogues;
    this.program = program;
    this.catalogue = catalogue;
    this.organisations =
        program.sourcePackages().stream().map(Scope::organisation).collect(Collectors.toSet());
  }

  public Bodies bodies() {
    return bodies;
  }

  /** What the call does to plain values and containers; null where that is not catalogued. */
  public @Nullable Meaning meaning(Call call) {
    return meanings
        .computeIfAbsent(
            call, c -> Optional.ofNullable(catalogue.meaningOf(c.receiverType(), c.method())))
        .orElse(null);
  }

  public Program program() {
    return program;
  }

  public Catalogue catalogue() {
    return catalogue;
  }

  public @Nullable Entry entry(Call call) {
    return entries
        .computeIfAbsent(call, c -> Optional.ofNullable(lookUp(c, Effect.Topic.FLOW)))
        .orElse(null);
  }

  public @Nullable Effect effect(Call call) {
    Entry entry = entry(call);
    return entry == null ? null : entry.effect();
  }

  /** The entry by which the call makes or takes something that holds threads or connections. */
  public @Nullable Entry opening(Call call) {
    Method method = call.method();
    Entry entry = lookUp(call, Effect.Topic.OWNING);
    if (entry != null || follows(method.owner())) {
      return entry;
    }
    boolean builds = method.name().equals("build") && call.arguments().isEmpty();
    return builds || call.dispatch() == Call.Dispatch.NEW
        ? catalogue.about(builds ? method.returnType() : method.owner(), Effect.RELEASES::equals)
        : null;
  }

  private @Nullable Entry lookUp(Call call, Effect.Topic topic) {
    Catalogue local = catalogues.apply(call.span().file());
    Entry declared =
        local == catalogue ? null : local.lookUp(call.receiverType(), call.method(), topic);
    return declared != null && declared.library().equals(Library.USERS)
        ? declared
        : catalogue.lookUp(call.receiverType(), call.method(), topic);
  }

  /** Whether calls into the type are followed: all but the JDK and catalogued libraries. */
  public boolean follows(Type type) {
    return followed.computeIfAbsent(
        type,
        t ->
            switch (t.provenance()) {
              case SOURCE, CLASS_DIRECTORY -> true;
              case JAR ->
                  !catalogue.covers(t) || program.sourcePackages().contains(t.packageName());
              case SIGNATURE, UNRESOLVED -> false;
            });
  }

  public boolean canSee(Method method) {
    return follows(method.owner()) && method.body() != null;
  }

  /** Whether the type is in a jar whose packages have nothing in common with the sources'. */
  boolean isStranger(Type type) {
    return type.provenance() == Type.Provenance.JAR
        && !organisations.contains(organisation(type.packageName()));
  }

  public Definitions definitions(Body body) {
    return definitions.computeIfAbsent(body, Definitions::new);
  }

  public Text text(SourceFile file) {
    return texts.computeIfAbsent(file, unused -> new Text(file.text()));
  }

  public Nesting nesting(Frame frame) {
    return nestings.computeIfAbsent(frame.body(), body -> new Nesting(body, definitions(body)));
  }

  /** The method that runs when the given one is called on an instance of exactly this type. */
  public static Method dispatch(Type type, Method called) {
    Method best = called;
    if (called.is(Method.Trait.PRIVATE) || called.is(Method.Trait.STATIC)) {
      return best;
    }
    boolean found = false;
    for (Type ancestor : type.ancestry()) {
      for (Method candidate : ancestor.methodsNamed(called.name())) {
        if (candidate.overrides(called) && (!found || supersedes(candidate, best))) {
          best = candidate;
          found = true;
        }
      }
    }
    return best;
  }

  /** Ancestry is nearest first, but interfaces can list a default before its override. */
  private static boolean supersedes(Method later, Method earlier) {
    return later.owner() != earlier.owner() && later.owner().ancestry().contains(earlier.owner());
  }

  private static String organisation(String packageName) {
    int second = packageName.indexOf('.', packageName.indexOf('.') + 1);
    return second < 0 ? packageName : packageName.substring(0, second);
  }
}
