package dev.asynclint.analysis.graph;

import dev.asynclint.analysis.trace.Trace;
import dev.asynclint.analysis.value.Callees;
import dev.asynclint.analysis.value.Frame;
import dev.asynclint.analysis.value.Value;
import dev.asynclint.catalogue.Effect;
import dev.asynclint.catalogue.Entry;
import dev.asynclint.model.Call;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A call in a frame, with all the code that it sets going. There is one object for each. */
public final class Site {
  private final Call call;
  private final Frame frame;
  private final @Nullable Entry entry;
  private final Callees.Targets targets;
  private final List<Handler> handlers;

  Site(
      Call call,
      Frame frame,
      @Nullable Entry entry,
      Callees.Targets targets,
      List<Handler> handlers) {
    this.call = call;
    this.frame = frame;
    this.entry = entry;
    this.targets = targets;
    this.handlers = handlers;
  }

  public Call call() {
    return call;
  }

  public Frame frame() {
    return frame;
  }

  /** Null where the call is not catalogued, or where project code takes the library's place. */
  public @Nullable Entry entry() {
    return entry;
  }

  public @Nullable Effect effect() {
    return entry == null ? null : entry.effect();
  }

  public boolean callsAtOnce() {
    return entry != null && entry.effect().callsAtOnce();
  }

  public boolean isStage() {
    return entry != null && entry.effect().isStage();
  }

  /** Whether it schedules its function to run again and again, each run after the last. */
  public boolean isPeriodic() {
    return call.method().name().matches("schedule(At|With)Fixed.*");
  }

  public Callees.Targets targets() {
    return targets;
  }

  /** The functions and callback methods that the call is given, where no source code takes them. */
  public List<Handler> handlers() {
    return handlers;
  }

  /** The future, or other value, that the call returns. */
  public Value.Returned returned() {
    return new Value.Returned(call, frame);
  }

  public Trace.Step step() {
    return Trace.Step.calling(call, frame);
  }

  @Override
  public String toString() {
    return call + " at " + call.span();
  }
}
