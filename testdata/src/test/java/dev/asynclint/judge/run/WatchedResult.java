package dev.asynclint.judge.run;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import org.apache.flink.streaming.api.functions.async.CollectionSupplier;
import org.apache.flink.streaming.api.functions.async.ResultFuture;

/** Passes a record's completions to the operator, and notes the harm that they do. */
final class WatchedResult implements ResultFuture<String> {
  private final World world;
  private final ResultFuture<String> operator;
  private boolean completed;
  private boolean failed;
  private boolean timedOut;
  private Collection<String> given = List.of();
  private List<String> asGiven = List.of();

  WatchedResult(World world, ResultFuture<String> operator) {
    this.world = world;
    this.operator = operator;
  }

  @Override
  public void complete(Collection<String> rows) {
    if (rows == null || rows.stream().anyMatch(Objects::isNull)) {
      world.note(Harm.NULL_RESULT);
    } else if (!completed) {
      given = rows;
      asGiven = List.copyOf(rows);
    } else if (!failed && !timedOut && !rows.isEmpty()) {
      world.note(Harm.OUTPUT_LOST);
    }
    completed = true;
    operator.complete(rows);
  }

  @Override
  public void complete(CollectionSupplier<String> supplier) {
    throw new AssertionError("The generator writes no suppliers");
  }

  @Override
  public void completeExceptionally(Throwable error) {
    failed |= !completed;
    completed = true;
    operator.completeExceptionally(error);
  }

  /** From now on, completions race with those of {@code timeout}, which is no harm. */
  void timeOut() {
    timedOut = true;
  }

  boolean isOpen() {
    return !completed;
  }

  /** Flink reads the collection when it emits, which may be any time after the completion. */
  boolean hasChanged() {
    return !asGiven.equals(new ArrayList<>(given));
  }
}
