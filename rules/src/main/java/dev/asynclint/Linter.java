package dev.asynclint;

import dev.asynclint.analysis.FunctionAnalysis;
import dev.asynclint.analysis.function.AsyncFunctions;
import dev.asynclint.analysis.function.Wirings;
import dev.asynclint.analysis.value.Scope;
import dev.asynclint.catalogue.Catalogue;
import dev.asynclint.model.CannotAnalyse;
import dev.asynclint.model.Closure;
import dev.asynclint.model.Program;
import dev.asynclint.model.Span;
import dev.asynclint.model.Type;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs rules over the async functions of one program, sharing the analyses between them. */
public final class Linter {
  /** The analyses recurse along calls and expressions; a host's own stack may be small. */
  private static final long STACK_BYTES = 512L << 20;

  /** A function that could not be checked. */
  public record Incomplete(Span span, Throwable cause) {}

  /** Why something could not be checked, in words for the user. */
  public static String reason(Throwable cause) {
    if (cause instanceof CannotAnalyse) {
      return String.valueOf(cause.getMessage());
    } else if (cause instanceof StackOverflowError) {
      return "its code or its calls are nested too deeply";
    }
    StackTraceElement[] stack = cause.getStackTrace();
    return stack.length == 0 ? cause.toString() : cause + " at " + stack[0];
  }

  /** What one rule found, in the order of the sources' text, and where it could not look. */
  public record Report(List<Finding> findings, List<Incomplete> incomplete, int functions) {}

  /**
   * One function. After a fault its half-built analyses are dropped, and the next rule starts
   * afresh.
   */
  private static final class Subject {
    private final Span span;
    private final Supplier<FunctionAnalysis> start;
    private @Nullable FunctionAnalysis analysis;

    Subject(Span span, Supplier<FunctionAnalysis> start) {
      this.span = span;
      this.start = start;
    }

    List<Finding> check(Rule rule, List<Incomplete> incomplete) {
      try {
        analysis = analysis == null ? start.get() : analysis;
        return rule.check(analysis);
      } catch (RuntimeException | StackOverflowError | AssertionError | LinkageError e) {
        analysis = null;
        incomplete.add(new Incomplete(span, e));
        return List.of();
      }
    }
  }

  private final Supplier<Program> sources;
  private final Supplier<Catalogue> catalogue;
  private @Nullable List<Subject> subjects;

  /**
   * The program is read on the linter's own stack; the catalogue, only if it has an async function.
   */
  public Linter(Supplier<Program> sources, Supplier<Catalogue> catalogue) {
    this.sources = sources;
    this.catalogue = catalogue;
  }

  /** A fault in the analysis of one function leaves the others checked. */
  public Report run(Rule rule) {
    FutureTask<Report> task = new FutureTask<>(() -> check(rule));
    Thread thread = new Thread(null, task, "asynclint", STACK_BYTES);
    thread.setDaemon(true);
    thread.start();
    try {
      return task.get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CannotAnalyse("the check was interrupted", e);
    } catch (ExecutionException e) {
      throw e.getCause() instanceof CannotAnalyse known
          ? known
          : new IllegalStateException(e.getCause());
    }
  }

  private Report check(Rule rule) {
    Map<Span, Finding> findings = new LinkedHashMap<>();
    List<Incomplete> incomplete = new ArrayList<>();
    for (Subject subject : subjects()) {
      for (Finding finding : subject.check(rule, incomplete)) {
        findings.merge(
            finding.span(), finding, (a, b) -> b.level().compareTo(a.level()) < 0 ? b : a);
      }
    }
    return new Report(
        findings.values().stream().sorted(Comparator.comparingInt(f -> f.span().focus())).toList(),
        incomplete,
        subjects().size());
  }

  private List<Subject> subjects() {
    if (subjects == null) {
      Program program = sources.get();
      List<Type> classes =
          AsyncFunctions.classes(program).stream()
              .filter(
                  type ->
                      type.ancestry().stream()
                          .anyMatch(
                              each -> each.span() != null && program.checks(each.span().file())))
              .toList();
      List<Closure> closures =
          program.closuresOf(AsyncFunctions.DATA_STREAM_FUNCTION).stream()
              .filter(closure -> program.checks(closure.span().file()))
              .toList();
      List<Subject> found = new ArrayList<>();
      if (!classes.isEmpty() || !closures.isEmpty()) {
        Scope scope = new Scope(program, catalogue.get());
        Wirings wirings = new Wirings(scope);
        for (Type type : classes) {
          found.add(
              new Subject(
                  Objects.requireNonNull(type.span()),
                  () -> new FunctionAnalysis(AsyncFunctions.of(type, scope), scope, wirings)));
        }
        for (Closure closure : closures) {
          found.add(
              new Subject(
                  closure.span(),
                  () -> new FunctionAnalysis(AsyncFunctions.of(closure, scope), scope, wirings)));
        }
      }
      subjects = found;
    }
    return subjects;
  }
}
