package dev.asynclint.analysis.exec;

import dev.asynclint.analysis.trace.Trace;
import dev.asynclint.analysis.value.Frame;
import dev.asynclint.model.Span;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A frame and the calls that lead to it. There is one object for each. */
final class CallingContext {
  private final @Nullable Place caller;
  private final Frame frame;
  private final Map<List<Object>, CallingContext> callees = new HashMap<>();

  CallingContext(@Nullable Place caller, Frame frame) {
    this.caller = caller;
    this.frame = frame;
  }

  Frame frame() {
    return frame;
  }

  /** The call that runs it; for a handler, the one that registered it. */
  @Nullable Place caller() {
    return caller;
  }

  static CallingContext of(Place caller, Frame callee) {
    return caller
        .context()
        .callees
        .computeIfAbsent(List.of(caller, callee), unused -> new CallingContext(caller, callee));
  }

  /** This context and those of its callers. */
  Stream<CallingContext> chain() {
    return Stream.iterate(
        this, Objects::nonNull, each -> each.caller == null ? null : each.caller.context());
  }

  Trace traceTo(Span span, String action) {
    return traceTo(new Trace.Step(frame.code(), span, action));
  }

  Trace traceTo(Trace.Step last) {
    Trace trace = Trace.of(last);
    for (Place at = caller; at != null; at = at.context().caller) {
      trace = trace.after(at.site().step());
    }
    return trace;
  }
}
