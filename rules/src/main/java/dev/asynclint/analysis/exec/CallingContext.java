package dev.asynclint.analysis.exec;

import dev.asynclint.analysis.graph.Handler;
import dev.asynclint.analysis.graph.Site;
import dev.asynclint.analysis.graph.ThreadContext;
import dev.asynclint.analysis.symbolic.Term;
import dev.asynclint.analysis.symbolic.Terms;
import dev.asynclint.analysis.trace.Trace;
import dev.asynclint.analysis.value.Frame;
import dev.asynclint.model.Code;
import dev.asynclint.model.Span;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A frame and the calls that lead to it. There is one object for each. */
final class CallingContext {
  /** The call that runs it; for a handler, the one that registered it. */
  final @Nullable Place caller;

  final Terms terms;
  final int depth;
  final Frame frame;
  private final Map<List<Object>, Place> places = new HashMap<>();

  /** Whether a library runs it later, and whether it is not known when, or how often. */
  boolean isHandler;

  boolean hasUnknownProtocol;

  /** Whether it, or a caller, was given no future that the project has to complete. */
  boolean isAHelper;

  /** Those of its last run. */
  List<Term> arguments = List.of();

  CallingContext(@Nullable Place caller, Frame frame, Terms terms) {
    this.caller = caller;
    this.frame = frame;
    this.terms = terms;
    this.depth = caller == null ? 1 : caller.context.depth + 1;
  }

  Place at(Site site, List<Integer> rounds) {
    return places.computeIfAbsent(List.of(site, rounds), unused -> new Place(this, site, rounds));
  }

  /** This context or that of a caller, the nearest that passes the test. */
  @Nullable CallingContext nearest(Predicate<CallingContext> test) {
    return test.test(this) ? this : caller == null ? null : caller.context.nearest(test);
  }

  int runsOf(Code code) {
    return (frame.code() == code ? 1 : 0) + (caller == null ? 0 : caller.context.runsOf(code));
  }

  /** Never that of the caller. */
  ThreadContext thread() {
    for (Handler handler : caller == null ? List.<Handler>of() : caller.site().handlers()) {
      if (handler.frame() == frame && handler.thread() != ThreadContext.Plain.CALLER) {
        return handler.thread();
      }
    }
    return caller == null ? ThreadContext.Plain.OPERATOR : caller.context.thread();
  }

  Trace traceTo(Span span, String action) {
    return traceTo(new Trace.Step(frame.code(), span, action, null));
  }

  Trace traceTo(Trace.Step last) {
    Trace trace = Trace.of(last);
    for (Place at = caller; at != null; at = at.context.caller) {
      trace = trace.after(at.site().step());
    }
    return trace;
  }
}
