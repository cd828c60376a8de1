package dev.asynclint.analysis.flow;

import dev.asynclint.analysis.value.Frame;
import dev.asynclint.model.Call;
import dev.asynclint.model.Code;
import dev.asynclint.model.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The calls that lead to something, outermost first. Traces share their tails. */
public final class Trace {
  public static final Trace EMPTY = new Trace(null, null);

  /**
   * One place on the way.
   *
   * @param action what the code does there, such as "calls PriceDao.find"
   */
  public record Step(Code code, Span span, String action) {
    private static final String CALLS = "calls ";

    public static Step calling(Call call, Frame frame) {
      return new Step(frame.code(), call.span(), CALLS + call);
    }

    /** Null for a step that is no call. */
    public @Nullable String callee() {
      return action.startsWith(CALLS) ? action.substring(CALLS.length()) : null;
    }
  }

  private final @Nullable Step first;
  private final @Nullable Trace rest;
  private final int length;

  private Trace(@Nullable Step first, @Nullable Trace rest) {
    this.first = first;
    this.rest = rest;
    this.length = rest == null ? 0 : rest.length + 1;
  }

  public static Trace of(Step step) {
    return EMPTY.after(step);
  }

  /** This trace with the step in front. */
  public Trace after(Step step) {
    return new Trace(step, this);
  }

  public int length() {
    return length;
  }

  public List<Step> steps() {
    List<Step> steps = new ArrayList<>(length);
    for (Trace at = this; at != null && at.first != null; at = at.rest) {
      steps.add(at.first);
    }
    return steps;
  }

  @Override
  public boolean equals(Object other) {
    return this == other
        || (other instanceof Trace trace
            && length == trace.length
            && steps().equals(trace.steps()));
  }

  @Override
  public int hashCode() {
    return Objects.hash(first, length);
  }
}
