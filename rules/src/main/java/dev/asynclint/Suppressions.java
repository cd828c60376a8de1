package dev.asynclint;

import dev.asynclint.model.Program;
import dev.asynclint.model.SourceFile;
import dev.asynclint.model.Span;
import dev.asynclint.model.Suppression;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;

/** Applies {@code @SuppressWarnings}, and remembers which ones took effect. */
public final class Suppressions {
  /** It is often there for other tools, so it accepts neither an error nor unchecked code. */
  private static final String ALL = "all";

  private final Program program;
  private final BiPredicate<String, SourceFile> ruleRan;
  private final Set<Span> used = new HashSet<>();
  private final Set<SourceFile> partlyChecked = new HashSet<>();

  Suppressions(Program program, BiPredicate<String, SourceFile> ruleRan) {
    this.program = program;
    this.ruleRan = ruleRan;
  }

  /** The written suppressions that have such a name. */
  public List<Suppression> named(Predicate<String> name) {
    return program.filesSuppressing(name).stream()
        .flatMap(file -> file.suppressions().stream())
        .filter(each -> name.test(each.name()))
        .toList();
  }

  /** Whether its rule looked at all that it covers, and found nothing. */
  public boolean isUnused(Suppression suppression) {
    return ruleRan.test(suppression.name(), suppression.span().file())
        && !used.contains(suppression.span())
        && !partlyChecked.contains(suppression.span().file())
        && !program.mayHaveUnseenHeirs(suppression.span());
  }

  boolean accept(Linter.Incomplete function) {
    partlyChecked.addAll(function.files());
    return accept(Linter.Incomplete.NAME, Level.ERROR, function.span());
  }

  boolean accept(String rule, Level level, Span place) {
    List<Span> covering =
        place.file().suppressions().stream()
            .filter(
                each ->
                    each.name().equals(rule) || (each.name().equals(ALL) && level != Level.ERROR))
            .filter(each -> each.covers(place))
            .map(Suppression::span)
            .toList();
    used.addAll(covering);
    return !covering.isEmpty();
  }
}
