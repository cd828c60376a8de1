package dev.asynclint.judge.shop;

/** The sealed type that generated functions take apart. */
public sealed interface Outcome {
  record Found(String value) implements Outcome {}

  record Missing() implements Outcome {}

  record Failed(Throwable cause) implements Outcome {}

  static Outcome of(String value, Throwable error) {
    if (error != null) {
      return new Failed(error);
    }
    return value == null ? new Missing() : new Found(value);
  }
}
