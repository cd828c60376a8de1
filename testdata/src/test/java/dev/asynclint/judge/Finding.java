package dev.asynclint.judge;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a front end said of a generated file. */
record Finding(String file, long line, String level, String rule, String message) {
  private static final Pattern SEED = Pattern.compile("_(\\d+)\\.java$");

  long seed() {
    Matcher name = SEED.matcher(file);
    if (!name.find()) {
      throw new IllegalStateException("A finding outside the generated functions: " + this);
    }
    return Long.parseLong(name.group(1));
  }

  String describe() {
    return "%s:%d %s: %s: %s".formatted(file, line, level, rule, message);
  }
}
