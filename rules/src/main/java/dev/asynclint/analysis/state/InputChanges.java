package dev.asynclint.analysis.state;

import dev.asynclint.analysis.exec.Access;
import dev.asynclint.analysis.exec.Location;
import dev.asynclint.analysis.exec.Observations;
import dev.asynclint.analysis.graph.Site;
import dev.asynclint.analysis.graph.ThreadContext;
import dev.asynclint.analysis.ir.Instruction;
import dev.asynclint.analysis.symbolic.Term;
import dev.asynclint.analysis.trace.Trace;
import dev.asynclint.catalogue.Meaning;
import dev.asynclint.model.Expr;
import dev.asynclint.model.Names;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Finds the changes to the input that give another outcome when they are made twice. */
public record InputChanges(Observations observed) {
  /** For each, the calls that lead to it. */
  public List<List<Trace.Step>> repeated() {
    Stream<Access> changes = all().filter(access -> buildsOn(access) || appends(access));
    return changes.filter(it -> !isReset(it) && !closesItsGuard(it)).map(this::stepsTo).toList();
  }

  /** Whether a request may still be writing to its input while the operator emits it. */
  public boolean mayHappenOnAnotherThread() {
    Stream<Access> aside = all().filter(access -> access.thread() != ThreadContext.Plain.OPERATOR);
    return observed.givesInputAway() || observed.isAbridged() || aside.anyMatch(this::mayWrite);
  }

  private Stream<Access> all() {
    return observed.accesses().stream().filter(access -> access.sharedField() == null);
  }

  private boolean mayWrite(Access access) {
    Meaning meaning =
        access.kind == Access.Kind.CALL ? access.route.get(0).meaning() : Meaning.PURE;
    return access.kind == Access.Kind.STORE || meaning == null || !meaning.onlyReads();
  }

  private static boolean buildsOn(Access access) {
    return access.kind == Access.Kind.STORE
        && access.value != null
        && access.place.goesInto(access.value);
  }

  /** After another change, such as a removal, it may only put back what was there. */
  private static boolean appends(Access access) {
    Site site =
        (access.kind == Access.Kind.CALL && access.value == null) ? access.route.get(0) : null;
    return site != null
        && site.is(Meaning.ADDS, Meaning.ADDS_ALL, Meaning.APPENDS)
        && Stream.of("java.util.Set", Names.MAP).noneMatch(site.call().receiverType()::isA);
  }

  /** The path knows what a field holds, but not what a setter that it cannot see has done. */
  private boolean isReset(Access change) {
    return observed
        .accesses(Access.Kind.STORE, change.place)
        .filter(other -> other.instruction instanceof Instruction.Invoke && !buildsOn(other))
        .filter(other -> !other.instruction.equals(change.instruction))
        .anyMatch(reset -> !reset.areGuardedBy(test -> !change.areGuardedBy(test::equals)));
  }

  /** Whether it depends on a test of what the record changes, which a replay then fails. */
  private boolean closesItsGuard(Access change) {
    Set<Location> changed = new HashSet<>(Set.of(change.place));
    all().filter(it -> it.kind == Access.Kind.STORE).forEach(store -> changed.add(store.place));
    Predicate<Term> isChanged = test -> test.any(part -> changed.contains(Location.of(part)));
    return change.areGuardedBy(isChanged.and(test -> !change.place.isTestedForNullBy(test)));
  }

  /** A setter's own assignment is judged at its call. */
  private List<Trace.Step> stepsTo(Access change) {
    List<Trace.Step> steps = change.steps("updates");
    Expr value = change.instruction instanceof Instruction.Store store ? store.value() : null;
    boolean isInASetter =
        value instanceof Expr.Local given
            && change.frame().body().parameters().equals(List.of(given.variable()));
    return isInASetter ? steps.subList(0, steps.size() - 1) : steps;
  }
}
