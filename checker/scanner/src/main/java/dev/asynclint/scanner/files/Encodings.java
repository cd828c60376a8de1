package dev.asynclint.scanner.files;

import dev.asynclint.config.Configurations;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

/** The encoding of each source file, as the settings give it. Nothing is detected. */
public final class Encodings {
  private final Path root;
  private final Configurations configurations;
  private final Charset otherwise;
  private final Builds builds = new Builds();
  private final Map<Path, Charset> byFolder = new ConcurrentHashMap<>();

  /** The configuration comes first, and then the build files. */
  public Encodings(Path root, Configurations configurations, Charset otherwise) {
    this.root = root;
    this.configurations = configurations;
    this.otherwise = otherwise;
  }

  Charset of(Path file) {
    Charset configured = configurations.of(file).encoding();
    return configured != null
        ? configured
        : byFolder.computeIfAbsent(
            Objects.requireNonNull(file.getParent()),
            folder -> Objects.requireNonNullElse(builds.encoding(folder, root), otherwise));
  }
}
