package dev.asynclint.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.asynclint.Level;
import dev.asynclint.Rule;
import dev.asynclint.catalogue.Catalogue;
import dev.asynclint.catalogue.Library;
import dev.asynclint.settings.InvalidSettings;
import dev.asynclint.settings.Settings;
import dev.asynclint.settings.Spelling;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Levels, excluded files, in-house clients and the encoding, for the sources under one folder. */
public final class Configuration {
  public static final String FILE_NAME = "asynclint.toml";
  public static final Configuration DEFAULT =
      new Configuration(Map.of(), file -> false, List.of(), null);

  private static final int VERSION = 1;
  private static final String OFF = "off";

  private final Map<String, String> levels;
  private final Predicate<Path> excluded;
  private final List<Library> clients;
  private final @Nullable Charset encoding;
  private @Nullable Catalogue catalogue;

  private Configuration(
      Map<String, String> levels,
      Predicate<Path> excluded,
      List<Library> clients,
      @Nullable Charset encoding) {
    this.levels = levels;
    this.excluded = excluded;
    this.clients = clients;
    this.encoding = encoding;
  }

  /** A mistake in the file, or its absence, is an {@link InvalidSettings}. */
  public static Configuration read(Path file) {
    try {
      Settings settings =
          Settings.parse(file.toString(), new String(Files.readAllBytes(file), UTF_8));
      return of(Objects.requireNonNull(file.toRealPath().getParent()), settings);
    } catch (IOException e) {
      throw new InvalidSettings(
          file
              + (e instanceof NoSuchFileException
                  ? " does not exist"
                  : " cannot be read: " + e.getMessage()));
    }
  }

  /** These settings, and the outer ones wherever these are silent. */
  Configuration within(Configuration outer) {
    Map<String, String> both = new HashMap<>(outer.levels);
    both.putAll(levels);
    return new Configuration(
        both,
        excluded.or(outer.excluded),
        Stream.concat(clients.stream(), outer.clients.stream()).toList(),
        encoding != null ? encoding : outer.encoding);
  }

  private static Configuration of(Path directory, Settings settings) {
    Integer version = settings.integer("version");
    if (version != null && version != VERSION) {
      throw settings.mistake(
          "version", "this asynclint reads version " + VERSION + " of the format, not " + version);
    }
    settings.allowOnly(
        "key", List.of("version", "encoding", "exclude", "rules", "packages", "instead", "call"));
    Settings rules = settings.table("rules");
    rules.allowOnly("rule", Rule.all().stream().map(Rule::name).toList());
    List<String> choices =
        Stream.concat(Arrays.stream(Level.values()).map(Level::spelling), Stream.of(OFF)).toList();
    Map<String, String> levels = new HashMap<>();
    rules.table().keySet().forEach(rule -> levels.put(rule, rules.choice(rule, "level", choices)));
    List<PathMatcher> excluded =
        settings.strings("exclude").stream().map(glob -> matcher(glob, settings)).toList();
    return new Configuration(
        levels,
        file ->
            !excluded.isEmpty()
                && Stream.of(file.toAbsolutePath().normalize(), real(file))
                    .map(directory::relativize)
                    .anyMatch(path -> excluded.stream().anyMatch(pattern -> pattern.matches(path))),
        List.of(Library.of(Library.USERS, settings)),
        encoding(settings));
  }

  private static @Nullable Charset encoding(Settings settings) {
    String name = settings.string("encoding");
    try {
      return name == null ? null : Charset.forName(name);
    } catch (IllegalArgumentException e) {
      throw settings.mistake(
          "encoding",
          Spelling.unknown("encoding", String.valueOf(name), Charset.availableCharsets().keySet()));
    }
  }

  /**
   * A pattern also covers all that lies under what it matches, and a leading "**" may be nothing.
   */
  private static PathMatcher matcher(String glob, Settings settings) {
    String pattern =
        glob.replaceFirst("^\\.?/", "").replaceFirst("/$", "").replaceFirst("^\\*\\*/", "{,**/}");
    try {
      return FileSystems.getDefault().getPathMatcher("glob:" + pattern + "{,/**}");
    } catch (IllegalArgumentException e) {
      throw settings.mistake("exclude", "'" + glob + "' is not a valid pattern");
    }
  }

  public boolean isOff(String rule) {
    return OFF.equals(levels.get(rule));
  }

  /** The level that the user has set for the rule, or else the finding's own. */
  public Level levelOf(String rule, Level own) {
    return Arrays.stream(Level.values())
        .filter(level -> level.spelling().equals(levels.get(rule)))
        .findFirst()
        .orElse(own);
  }

  /** Patterns start at their file's real folder, and match through a link or beside it. */
  public boolean excludes(Path file) {
    return excluded.test(file);
  }

  /** Null where the build's own setting is to be taken. */
  public @Nullable Charset encoding() {
    return encoding;
  }

  public Catalogue catalogue() {
    if (catalogue == null) {
      catalogue = clients.isEmpty() ? Catalogue.bundled() : Catalogue.bundled().with(clients);
    }
    return catalogue;
  }

  private static Path real(Path file) {
    try {
      return file.toRealPath();
    } catch (IOException e) {
      return file.toAbsolutePath().normalize();
    }
  }
}
