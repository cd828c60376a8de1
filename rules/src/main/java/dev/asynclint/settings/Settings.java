package dev.asynclint.settings;

import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.tomlj.Toml;
import org.tomlj.TomlArray;
import org.tomlj.TomlParseResult;
import org.tomlj.TomlPosition;
import org.tomlj.TomlTable;

/** A TOML table whose mistakes are reported with their line, and with the nearest valid name. */
public record Settings(String file, TomlTable table, int line) {
  public static Settings parse(String file, String text) {
    TomlParseResult parsed = Toml.parse(text.startsWith("\uFEFF") ? text.substring(1) : text);
    if (parsed.hasErrors()) {
      throw new InvalidSettings(
          file
              + ":"
              + parsed.errors().get(0).position().line()
              + ": "
              + parsed.errors().get(0).getMessage());
    }
    return new Settings(file, parsed, 1);
  }

  public void allowOnly(String what, Collection<String> keys) {
    for (String key : table.keySet()) {
      if (!keys.contains(key)) {
        throw mistake(key, Spelling.unknown(what, key, keys));
      }
    }
  }

  public InvalidSettings mistake(String key, String complaint) {
    TomlPosition position = table.inputPositionOf(List.of(key));
    return new InvalidSettings(
        file + ":" + (position == null ? line : position.line()) + ": " + complaint);
  }

  public @Nullable String string(String key) {
    return value(key, String.class, "a string");
  }

  public boolean flag(String key) {
    return Boolean.TRUE.equals(value(key, Boolean.class, "true or false"));
  }

  public @Nullable Integer integer(String key) {
    Long value = value(key, Long.class, "a whole number");
    if (value != null && (value < 0 || value > Integer.MAX_VALUE)) {
      throw mistake(key, "'" + key + "' is out of range");
    }
    return value == null ? null : value.intValue();
  }

  /** The value of a key that must be present, and be one of the choices. */
  public String choice(String key, String what, Collection<String> choices) {
    String value = string(key);
    if (value == null || !choices.contains(value)) {
      throw mistake(
          key, value == null ? "'" + key + "' is missing" : Spelling.unknown(what, value, choices));
    }
    return value;
  }

  public List<String> strings(String key) {
    return list(key, String.class, "a list of strings");
  }

  /** Empty if it is absent. */
  public Settings table(String key) {
    return new Settings(
        file,
        Objects.requireNonNullElse(value(key, TomlTable.class, "a table"), Toml.parse("")),
        line);
  }

  public List<Settings> tables(String key) {
    List<TomlTable> tables = list(key, TomlTable.class, "written as [[" + key + "]]");
    return IntStream.range(0, tables.size())
        .mapToObj(
            i ->
                new Settings(
                    file,
                    tables.get(i),
                    table.getArrayOrEmpty(List.of(key)).inputPositionOf(i).line()))
        .toList();
  }

  private <T> List<T> list(String key, Class<T> element, String expected) {
    TomlArray array = value(key, TomlArray.class, expected);
    List<Object> values = array == null ? List.of() : array.toList();
    if (!values.stream().allMatch(element::isInstance)) {
      throw mistake(key, "'" + key + "' must be " + expected);
    }
    return values.stream().map(element::cast).toList();
  }

  private <T> @Nullable T value(String key, Class<T> type, String expected) {
    Object value = table.get(List.of(key));
    if (value != null && !type.isInstance(value)) {
      throw mistake(key, "'" + key + "' must be " + expected);
    }
    return type.cast(value);
  }
}
