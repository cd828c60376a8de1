package dev.asynclint.baseline;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.google.gson.JsonParseException;
import dev.asynclint.Json;
import dev.asynclint.settings.InvalidSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The stored form of a baseline. */
final class BaselineFile {
  private static final int VERSION = 2;

  private record Stored(@Nullable Integer version, @Nullable List<Entry> findings) {}

  private BaselineFile() {}

  static List<Entry> read(Path file) throws IOException {
    Stored stored;
    try {
      stored = new Gson().fromJson(new String(Files.readAllBytes(file), UTF_8), Stored.class);
    } catch (JsonParseException e) {
      Matcher line = Pattern.compile("line (\\d+)").matcher(String.valueOf(e.getMessage()));
      throw new InvalidSettings(
          file + (line.find() ? ":" + line.group(1) : "") + ": this is not a baseline's JSON");
    }
    Integer version = stored == null ? null : stored.version();
    List<Entry> entries = stored == null ? null : stored.findings();
    if (version != null && (version < 1 || version > VERSION)) {
      throw new InvalidSettings(
          "%s: this asynclint reads versions 1 to %d of the baseline, not %d"
              .formatted(file, VERSION, version));
    } else if (version == null
        || entries == null
        || !entries.stream().allMatch(entry -> entry != null && entry.isWhole())) {
      throw new InvalidSettings(
          file
              + ": a baseline has a version, and findings that each have a rule, a file, a member and code; a level is error, warning or note");
    }
    return entries;
  }

  static byte[] bytesOf(List<Entry> entries) {
    return Json.text(new Stored(VERSION, entries.stream().sorted(Entry.ORDER).toList()))
        .getBytes(UTF_8);
  }
}
