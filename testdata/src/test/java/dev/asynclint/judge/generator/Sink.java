package dev.asynclint.judge.generator;

/**
 * The calls that complete the result, directly or through a wrapper.
 *
 * @param hidesRepeats whether a second completion never reaches Flink
 */
record Sink(String emitter, String failer, boolean hidesRepeats) {
  static Sink completing(String variable, boolean hidesRepeats) {
    return new Sink(variable + ".complete", variable + ".completeExceptionally", hidesRepeats);
  }

  String emit(String rows) {
    return emitter + "(" + rows + ");\n";
  }

  String fail(String error) {
    return failer + "(" + error + ");\n";
  }
}
