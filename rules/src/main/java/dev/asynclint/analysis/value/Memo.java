package dev.asynclint.analysis.value;

import dev.asynclint.model.Node;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.function.BiFunction;

/** Keeps the answers about nodes in frames. One that is being worked out is the provisional one. */
public final class Memo<N extends Node, T> {
  private final Map<Frame, IdentityHashMap<N, T>> known = new HashMap<>();
  private final T provisional;
  private final BiFunction<N, Frame, T> work;

  public Memo(T provisional, BiFunction<N, Frame, T> work) {
    this.provisional = provisional;
    this.work = work;
  }

  public T get(N node, Frame frame) {
    IdentityHashMap<N, T> inFrame = known.computeIfAbsent(frame, unused -> new IdentityHashMap<>());
    T answer = inFrame.putIfAbsent(node, provisional);
    if (answer == null) {
      answer = work.apply(node, frame);
      inFrame.put(node, answer);
    }
    return answer;
  }
}
