package dev.asynclint.scanner.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.asynclint.AtomicFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Writes fixed sources back, in their own encoding. */
public final class Rewrites {
  private Rewrites() {}

  /** Why a source that was read as this text cannot be rewritten; null if it can. */
  public static @Nullable String obstacle(JavaFile source, String text) {
    try {
      byte[] bytes = Files.readAllBytes(source.path());
      String expected = markOf(source.path()) + text;
      if (Arrays.equals(bytes, expected.getBytes(source.encoding()))) {
        return Files.isWritable(source.path()) ? null : "it is read-only";
      }
      return new String(bytes, source.encoding()).equals(expected)
          ? "it is not valid " + source.encoding() + ", so it cannot be written back faithfully"
          : "it changed while it was being checked";
    } catch (IOException e) {
      return "it cannot be read (" + e.getClass().getSimpleName() + ")";
    }
  }

  /** Null once the source has the new text; else the reason why it has not. */
  public static @Nullable String replace(JavaFile source, String before, String after) {
    AtomicReference<@Nullable String> obstacle = new AtomicReference<>();
    try {
      AtomicFile.change(
          source.path(),
          () -> {
            obstacle.set(obstacle(source, before));
            return obstacle.get() != null
                ? null
                : (markOf(source.path()) + after).getBytes(source.encoding());
          });
      return obstacle.get();
    } catch (IOException e) {
      return "it cannot be written (" + e.getClass().getSimpleName() + ")";
    }
  }

  /** The byte order mark that the file starts with, or nothing. */
  public static String markOf(Path source) throws IOException {
    try (InputStream in = Files.newInputStream(source)) {
      return new String(in.readNBytes(3), UTF_8).equals(JavaFile.BYTE_ORDER_MARK)
          ? JavaFile.BYTE_ORDER_MARK
          : "";
    }
  }
}
