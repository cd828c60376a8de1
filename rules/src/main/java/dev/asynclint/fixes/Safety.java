package dev.asynclint.fixes;

import dev.asynclint.Fix;
import dev.asynclint.analysis.EntryAnalysis;
import dev.asynclint.analysis.FunctionAnalysis;
import dev.asynclint.analysis.exec.Defect;
import dev.asynclint.analysis.graph.Site;
import dev.asynclint.analysis.value.Frame;
import dev.asynclint.model.Call;
import dev.asynclint.model.Code;
import dev.asynclint.model.Method;
import dev.asynclint.model.Type;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Decides whether failing a record at some place only brings forward what its timeout would do. */
final class Safety {
  private Safety() {}

  /**
   * Code outside the function may serve another, with a fallback; and a second request may answer
   * where the first fails.
   */
  static boolean ofFailingIn(
      Frame frame, Defect defect, EntryAnalysis entry, FunctionAnalysis analysis) {
    return !defect.doubtful()
        && analysis.function().span().contains(Objects.requireNonNull(frame.code().span()))
        && analysis.failsWhenUnanswered()
        && !callsItself(entry, analysis)
        && entry.routes().edgesTo(frame).stream()
            .noneMatch(edge -> servesOthers(edge.target().code(), entry, analysis))
        && entry.routes().edgesTo(frame).stream()
            .allMatch(edge -> isTheOnlyAnswer(edge.site(), entry));
  }

  static boolean isTheOnlyAnswer(Site site, EntryAnalysis entry) {
    return !entry.resultUses().mayBeAnsweredBefore(site.call(), site.frame())
        && !entry.resultUses().isUsedAfter(site.call(), site.frame());
  }

  /** Says so where the job went on before, and will not. */
  static String titleOfFailing(String title, EntryAnalysis entry, FunctionAnalysis analysis) {
    return fallsBack(entry, analysis) ? title + ", in place of timeout's fallback" : title;
  }

  /** For a path that ordinary records take: a job that survived them would restart without end. */
  static Fix.Grade ofFailingOnAMiss(EntryAnalysis entry, FunctionAnalysis analysis) {
    return fallsBack(entry, analysis) ? Fix.Grade.MANUAL : Fix.Grade.UNSAFE;
  }

  private static boolean fallsBack(EntryAnalysis entry, FunctionAnalysis analysis) {
    return !entry.entryPoint().isTimeout()
        && !analysis.neverTimesOut()
        && analysis.hasTimeoutFallback();
  }

  /** A second attempt may answer where the first fails. */
  private static boolean callsItself(EntryAnalysis entry, FunctionAnalysis analysis) {
    Type type = analysis.function().type();
    return entry.entryPoint().code() instanceof Method invoke
        && callers(type, invoke.name(), call -> call.method() == invoke, analysis)
            .findAny()
            .isPresent();
  }

  /** A static method or a nested class needs no instance of the function to be used. */
  private static boolean servesOthers(Code code, EntryAnalysis entry, FunctionAnalysis analysis) {
    if (!(code instanceof Method method)
        || (!method.is(Method.Trait.STATIC)
            && (method.owner().isAnonymous()
                || analysis.function().type().ancestry().contains(method.owner())))) {
      return false;
    }
    String name = method.is(Method.Trait.STATIC) ? method.name() : Method.CONSTRUCTOR;
    Predicate<Call> usesIt =
        call -> call.method().owner() == method.owner() && call.method().name().equals(name);
    return callers(method.owner(), name, usesIt, analysis)
        .anyMatch(
            caller -> entry.graph().frames().stream().noneMatch(frame -> frame.method() == caller));
  }

  private static Stream<Method> callers(
      Type type, String name, Predicate<Call> wanted, FunctionAnalysis analysis) {
    return analysis.scope().program().callersOf(type.name(), name::equals).stream()
        .filter(caller -> caller.calls().stream().anyMatch(wanted));
  }
}
