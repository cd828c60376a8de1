package dev.asynclint.judge.generator;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;

/** The weighted alternatives of one rule of the grammar. */
final class Choice<T> {
  private record Production<T>(Construct construct, Supplier<T> write) {}

  private final Draft draft;
  private final List<Production<T>> lots = new ArrayList<>();

  Choice(Scope scope) {
    draft = scope.draft();
  }

  Choice<T> or(int weight, Construct construct, Supplier<T> write) {
    lots.addAll(Collections.nCopies(weight, new Production<>(construct, write)));
    return this;
  }

  Choice<T> orIf(boolean possible, int weight, Construct construct, Supplier<T> write) {
    return or(possible ? weight : 0, construct, write);
  }

  T write() {
    Production<T> drawn = draft.anyOf(lots);
    draft.constructs.add(drawn.construct());
    return drawn.write().get();
  }
}
