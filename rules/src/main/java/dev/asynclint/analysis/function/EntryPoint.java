package dev.asynclint.analysis.function;

import dev.asynclint.model.Body;
import dev.asynclint.model.Code;

/**
 * A method that Flink calls on the operator thread.
 *
 * @param name the name that Flink knows it by
 * @param resultParameter the position of the result; -1 where the result is returned
 */
public record EntryPoint(String name, Code code, int resultParameter) {
  public boolean isTimeout() {
    return name.equals("timeout");
  }

  public boolean returnsResult() {
    return resultParameter < 0;
  }

  /** What messages call the result. */
  public String resultName() {
    Body body = code.body();
    if (returnsResult() || body == null || code.span() == null) {
      return "the result of " + name;
    }
    return "`" + body.parameters().get(resultParameter) + "`";
  }
}
