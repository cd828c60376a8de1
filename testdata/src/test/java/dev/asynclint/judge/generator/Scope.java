package dev.asynclint.judge.generator;

import java.util.List;
import java.util.stream.Stream;

/**
 * Where the next piece of code will stand.
 *
 * @param texts expressions for strings that are not null here
 * @param mayThrow whether an exception thrown here reaches the result or Flink
 * @param mayReturn whether a bare {@code return} skips nothing but the rest of this piece
 * @param depth how much deeper the grammar may recurse
 */
record Scope(
    Draft draft,
    ClassText owner,
    List<Variable> variables,
    List<String> texts,
    Sink sink,
    Place place,
    boolean mayThrow,
    boolean mayReturn,
    int depth) {
  static final Variable ORDER = new Variable("Order", "order");

  /** An effectively final local. */
  record Variable(String type, String name) {}

  static Scope ofEntryPoint(Draft draft, int depth) {
    return new Scope(
        draft,
        draft.function,
        List.of(ORDER, new Variable("ResultFuture<String>", "result")),
        List.of("order.getKey()"),
        Sink.completing("result", false),
        Place.OPERATOR,
        true,
        true,
        depth);
  }

  Scope with(String type, String name) {
    List<Variable> more = plus(variables, new Variable(type, name)).stream().distinct().toList();
    return new Scope(draft, owner, more, texts, sink, place, mayThrow, mayReturn, depth);
  }

  Scope withText(String text) {
    return new Scope(
        draft, owner, variables, plus(texts, text), sink, place, mayThrow, mayReturn, depth);
  }

  Scope withValue(Shape shape, String name) {
    return with(shape.type, name).withText(shape.asText(name));
  }

  Scope withSink(Sink other) {
    return new Scope(draft, owner, variables, texts, other, place, mayThrow, mayReturn, depth);
  }

  Scope withDepth(int other) {
    return new Scope(draft, owner, variables, texts, sink, place, mayThrow, mayReturn, other);
  }

  Scope deeper() {
    return withDepth(depth - 1);
  }

  /** Side branches stay small, or functions would grow exponentially. */
  Scope aside() {
    return withDepth(depth / 2);
  }

  Scope inMethodOf(ClassText other) {
    return new Scope(draft, other, variables, texts, sink, place, mayThrow, true, depth);
  }

  Scope inLambdaOn(Place other) {
    return new Scope(draft, owner, variables, texts, sink, other, false, true, depth);
  }

  Scope caught() {
    return new Scope(draft, owner, variables, texts, sink, place, true, mayReturn, depth);
  }

  Scope followedByCode() {
    return new Scope(draft, owner, variables, texts, sink, place, mayThrow, false, depth);
  }

  /** The latest value, since that is what code goes on to use. */
  String text() {
    return texts.get(texts.size() - 1);
  }

  String name(String stem) {
    return draft.name(stem);
  }

  boolean slips(Slip slip) {
    return draft.slips(slip);
  }

  boolean slipsTwice(Slip slip) {
    return !sink.hidesRepeats() && slips(slip);
  }

  private static <T> List<T> plus(List<T> list, T last) {
    return Stream.concat(list.stream(), Stream.of(last)).toList();
  }
}
