package dev.asynclint;

import com.google.gson.GsonBuilder;
import java.util.LinkedHashMap;
import java.util.Map;

/** Builds JSON whose keys keep their order. */
public final class Json {
  private Json() {}

  /** From keys and values in turn. */
  public static Map<String, Object> object(Object... keysAndValues) {
    Map<String, Object> object = new LinkedHashMap<>();
    for (int i = 0; i < keysAndValues.length; i += 2) {
      object.put((String) keysAndValues[i], keysAndValues[i + 1]);
    }
    return object;
  }

  public static String text(Object value) {
    return Printable.json(
            new GsonBuilder().setPrettyPrinting().disableHtmlEscaping().create().toJson(value))
        + "\n";
  }
}
