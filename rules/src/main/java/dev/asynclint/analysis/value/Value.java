package dev.asynclint.analysis.value;

import dev.asynclint.model.Call;
import dev.asynclint.model.Closure;
import dev.asynclint.model.Expr;
import dev.asynclint.model.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where the value of an expression may have come from. */
public sealed interface Value {
  /** The frame that the value refers to, if any. */
  default @Nullable Frame frame() {
    return null;
  }

  /** The value's class, or the nearest known supertype of it. */
  default @Nullable Type type() {
    return null;
  }

  /** Its type where that is narrower than the declared one, and else the declared one. */
  default Type typeWithin(Type declared) {
    Type own = type();
    return (own != null && own.ancestry().contains(declared)) ? own : declared;
  }

  /** The {@code ResultFuture} or future that Flink passes to an entry point. */
  record Result() implements Value {}

  /** The async function itself. */
  record Self(Type type) implements Value {}

  /** Null, a compile-time constant, or the {@code Field} of an enum constant. */
  record Constant(@Nullable Object constant) implements Value {
    public static final Constant NULL = new Constant(null);
  }

  /** A value that one run of a call gave. */
  sealed interface OfCall extends Value {
    Call call();

    @Override
    Frame frame();
  }

  /** An object made with {@code new}. */
  record Made(Call call, Frame frame) implements OfCall {
    @Override
    public Type type() {
      return call.method().owner();
    }
  }

  /** What a call returned, where its code does not show more. */
  record Returned(Call call, Frame frame) implements OfCall {
    @Override
    public Type type() {
      return call.method().returnType();
    }
  }

  /** A closure, with the frame whose variables it captures. */
  record Lambda(Closure closure, Frame frame) implements Value {
    @Override
    public Type type() {
      return closure.type();
    }
  }

  /** An array written out with its elements. */
  record Array(List<Expr> elements, Frame frame) implements Value {}

  /** Anything else. The holder is the variable, field or type that it was read from. */
  record Unknown(@Nullable Object holder, @Nullable Type type, @Nullable Frame frame)
      implements Value {
    public static final Unknown ANY = new Unknown(null, null, null);

    /** What code or reflection that is not in sight may put into a field that is not final. */
    public static final Unknown SET_ELSEWHERE = new Unknown("set elsewhere", null, null);

    static Unknown instanceOf(Type type) {
      return new Unknown(type, type, null);
    }
  }
}
