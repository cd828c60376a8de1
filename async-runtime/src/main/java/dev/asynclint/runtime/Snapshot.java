package dev.asynclint.runtime;

import java.util.List;
import java.util.Map;

/**
 * What a checkpoint holds. It has no results.
 *
 * @param pending copies of the inputs that were not yet emitted, and the watermarks between them
 * @param functionState the list states of a {@code CheckpointedFunction}, by name
 */
public record Snapshot<T>(List<Element<T>> pending, Map<String, List<Object>> functionState) {
  public Snapshot {
    pending = List.copyOf(pending);
    functionState = Map.copyOf(functionState);
  }
}
