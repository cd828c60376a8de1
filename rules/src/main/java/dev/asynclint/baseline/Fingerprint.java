package dev.asynclint.baseline;

import java.nio.file.Path;

/**
 * What identifies a finding's place when lines move.
 *
 * @param member the classes and methods around it, such as {@code PriceLookup.asyncInvoke}
 * @param code the start of the reported code, with no white space
 */
public record Fingerprint(String rule, Path file, String member, String code) {
  private static final int MAX_CODE = 80;

  /** Up to the first body or comment, since those change without the fault changing. */
  public static String codeOf(CharSequence fromTheFocus) {
    String code =
        fromTheFocus
            .toString()
            .split("\\{|(?<!^)->|/[/*]|\\s(?:extends|implements|throws)\\s", 2)[0]
            .replaceAll("\\s+", "");
    return code.substring(0, Math.min(code.length(), MAX_CODE));
  }
}
