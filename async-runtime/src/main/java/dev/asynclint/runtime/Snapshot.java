package dev.asynclint.runtime;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a checkpoint holds. It has no results. */
public final class Snapshot<T> {
  private final List<Element<T>> pending;
  private final Map<String, List<Object>> functionState;

  public Snapshot(List<Element<T>> pending, Map<String, List<Object>> functionState) {
    this.pending = List.copyOf(pending);
    this.functionState = Map.copyOf(functionState);
  }

  /** Copies of the inputs that were not yet emitted, and the watermarks between them. */
  public List<Element<T>> pending() {
    return pending;
  }

  /** The list states of a {@code CheckpointedFunction}, by name. */
  public Map<String, List<Object>> functionState() {
    return functionState;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Snapshot<?> that
        && Objects.equals(pending, that.pending)
        && Objects.equals(functionState, that.functionState);
  }

  @Override
  public int hashCode() {
    return Objects.hash(pending, functionState);
  }

  @Override
  public String toString() {
    return "Snapshot[pending=" + pending + ", functionState=" + functionState + "]";
  }
}
