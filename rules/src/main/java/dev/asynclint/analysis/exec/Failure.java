package dev.asynclint.analysis.exec;

import dev.asynclint.analysis.symbolic.Term;
import dev.asynclint.analysis.trace.Trace;
import dev.asynclint.model.Names;
import dev.asynclint.model.Stmt;
import dev.asynclint.model.Type;
import java.util.Comparator;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An exception, or the failure of a future.
 *
 * @param type null for an unchecked exception of unknown class
 * @param trace the calls that lead to where it starts
 */
record Failure(Term exception, @Nullable Type type, Basis basis, Trace trace) {

  /** The reason to believe in it. */
  enum Basis {
    /** The project throws it. */
    WRITTEN,
    /** A request or a wait has gone wrong. */
    REQUEST,
    /** Unseen code declares it as a checked exception. */
    DECLARED,
    /** Any call may throw. */
    POSSIBLE
  }

  /** Whether and how surely a clause takes it. */
  enum Match {
    NEVER,
    PERHAPS,
    SURELY
  }

  private static final Set<String> CATCH_ALL =
      Set.of(Names.THROWABLE, "java.lang.Exception", Names.RUNTIME_EXCEPTION);

  boolean isExpected() {
    return basis != Basis.POSSIBLE;
  }

  Failure unexpected() {
    return new Failure(exception, type, Basis.POSSIBLE, trace);
  }

  Match match(Stmt.Catch clause) {
    return clause.types().stream()
        .map(this::match)
        .max(Comparator.naturalOrder())
        .orElse(Match.NEVER);
  }

  private Match match(Type caught) {
    boolean isUnknown = type == null || type.isPartlyUnknown();
    if ((type != null && type.ancestry().contains(caught))
        || (isUnknown && CATCH_ALL.contains(caught.name()))) {
      return Match.SURELY;
    }
    boolean may =
        caught.isPartlyUnknown()
            || (type == null
                ? caught.isA(Names.RUNTIME_EXCEPTION)
                : isUnknown || (exception.exactType() == null && caught.ancestry().contains(type)));
    return may ? Match.PERHAPS : Match.NEVER;
  }
}
