package dev.asynclint.catalogue;

import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.tomlj.Toml;
import org.tomlj.TomlArray;
import org.tomlj.TomlParseResult;
import org.tomlj.TomlTable;

/**
 * One catalogue file.
 *
 * @param packages the packages, with their subpackages, whose class files are not followed
 */
public record Library(List<String> packages, List<Entry> entries) {
  private static final Set<String> LIBRARY_KEYS = Set.of("packages", "instead", "call");
  private static final Set<String> ENTRY_KEYS =
      Set.of(
          "types",
          "methods",
          "except",
          "takes",
          "arity",
          "does",
          "what",
          "instead",
          "async",
          "composes",
          "threads",
          "since");

  /** Reads a file's text; a mistake in it is an {@link IllegalArgumentException}. */
  public static Library parse(String name, String text) {
    TomlParseResult file = Toml.parse(text);
    if (file.hasErrors()) {
      throw new IllegalArgumentException(name + ": " + file.errors().get(0));
    }
    requireKnownKeys(name, file, LIBRARY_KEYS);
    String instead = file.getString("instead", () -> "");
    TomlArray calls = file.getArrayOrEmpty("call");
    return new Library(
        strings(file, "packages"),
        IntStream.range(0, calls.size())
            .mapToObj(i -> entry(name, calls.getTable(i), instead))
            .toList());
  }

  private static Entry entry(String library, TomlTable call, String instead) {
    requireKnownKeys(library, call, ENTRY_KEYS);
    String does = call.getString("does", () -> "");
    Effect effect =
        Arrays.stream(Effect.values())
            .filter(candidate -> candidate.spelling().equals(does))
            .findFirst()
            .orElseThrow(() -> new IllegalArgumentException(library + ": unknown effect " + does));
    return new Entry(
        library,
        globs(call, "types"),
        globs(call, "methods"),
        globs(call, "except"),
        call.getString("takes"),
        integer(call, "arity"),
        effect,
        call.getString("what", () -> ""),
        call.getString("instead", () -> instead),
        call.getBoolean("async", () -> false),
        call.getBoolean("composes", () -> false),
        integer(call, "threads"),
        integer(call, "since"));
  }

  private static void requireKnownKeys(String library, TomlTable table, Set<String> known) {
    for (String key : table.keySet()) {
      if (!known.contains(key)) {
        throw new IllegalArgumentException(
            library + ": unknown key " + key + " at " + table.inputPositionOf(List.of(key)));
      }
    }
  }

  private static List<String> strings(TomlTable table, String key) {
    TomlArray array = table.getArrayOrEmpty(key);
    return IntStream.range(0, array.size()).mapToObj(array::getString).toList();
  }

  private static List<Glob> globs(TomlTable table, String key) {
    return strings(table, key).stream().map(Glob::new).toList();
  }

  private static @Nullable Integer integer(TomlTable table, String key) {
    Long value = table.getLong(key);
    return value == null ? null : Math.toIntExact(value);
  }
}
