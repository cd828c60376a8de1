package dev.asynclint.scanner.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.asynclint.model.Text;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;

/**
 * What one pass over a file's text shows, outside comments and literals. It is many times faster
 * than parsing, and tells which files are worth that.
 *
 * @param mentioned the capitalized words, and those that can name one of Flink's hooks
 * @param declared the names of the types that it declares
 * @param inherited the words in its extends and implements clauses, the types of its anonymous
 *     classes, and its enums, whose constants may have bodies
 * @param suppressed the names in its suppressions
 * @param balanced whether its brackets match; if not, it cannot parse
 */
record Words(
    String packageName,
    Set<String> mentioned,
    Set<String> declared,
    Set<String> inherited,
    Set<String> suppressed,
    boolean balanced) {
  private static final Set<String> DECLARES = Set.of("class", "interface", "enum", "record");
  private static final int HEAD_BYTES = 1 << 16;

  /** Empty for a file that cannot be read. */
  static String packageOf(Path file) {
    try (InputStream bytes = Files.newInputStream(file)) {
      String head = new String(bytes.readNBytes(HEAD_BYTES), UTF_8);
      int end = 0;
      while (end < head.length() && head.charAt(end) != ';') {
        end = Text.skip(head, end);
      }
      return of(head.substring(0, end)).packageName();
    } catch (IOException e) {
      return "";
    }
  }

  static Words of(String text) {
    Set<String> suppressed = new HashSet<>();
    boolean inSuppression = false;
    StringBuilder packageName = new StringBuilder();
    Set<String> mentioned = new HashSet<>();
    Set<String> declared = new HashSet<>();
    Set<String> inherited = new HashSet<>();
    String previous = "";
    boolean inPackage = false;
    boolean inClause = false;
    int depth = 0;
    int typeArguments = 0;
    AnonymousClasses anonymous = new AnonymousClasses(inherited);
    for (int at = 0; at < text.length(); ) {
      char c = text.charAt(at);
      if (c == ' ' || c == '\n') {
        at++;
      } else if (Character.isJavaIdentifierStart(c)) {
        int start = at;
        at = endOfWord(text, at);
        String word = text.substring(start, at);
        if (inPackage) {
          packageName.append(packageName.length() == 0 ? "" : ".").append(word);
        } else if (DECLARES.contains(previous)) {
          declared.add(word);
          if (previous.equals("enum")) {
            inherited.add(word);
          }
        } else if (inClause && typeArguments == 0) {
          inherited.add(word);
        }
        inSuppression |= word.equals(SuppressionReader.ANNOTATION);
        if (Character.isUpperCase(c) || word.equals("eval") || word.startsWith("async")) {
          mentioned.add(word);
        }
        inPackage |= word.equals("package");
        inClause |= word.equals("extends") || word.equals("implements");
        previous = word;
        anonymous.word(word);
      } else {
        depth += c == '{' || c == '(' ? 1 : c == '}' || c == ')' ? -1 : 0;
        anonymous.sign(c);
        inPackage &= c != ';';
        typeArguments += !inClause ? 0 : c == '<' ? 1 : c == '>' ? -1 : 0;
        // A bound, as in "T extends Name", ends with its own bracket.
        inClause &= c != '{' && c != ';' && typeArguments >= 0;
        typeArguments = inClause ? typeArguments : 0;
        previous = Character.isWhitespace(c) || c == '/' ? previous : "";
        inSuppression &= c != ')' && c != ';';
        int next = Text.skip(text, at);
        if (inSuppression && c == '"') {
          suppressed.add(text.substring(at, next).replace("\"", ""));
        }
        at = next;
      }
    }
    return new Words(
        packageName.toString(), mentioned, declared, inherited, suppressed, depth == 0);
  }

  private static int endOfWord(String text, int start) {
    int at = start;
    for (char c;
        at < text.length()
            && (((c = text.charAt(at)) >= 'a' && c <= 'z')
                || Character.isJavaIdentifierPart(c)); ) {
      at++;
    }
    return at;
  }

  /** Follows the words and signs for {@code new Name(..)} with a body after it. */
  private static final class AnonymousClasses {
    private final Set<String> found;

    /** For each open parenthesis, the type that it makes, or an empty name. */
    private final Deque<String> open = new ArrayDeque<>();

    private boolean inName;
    private String made = "";
    private String justClosed = "";

    AnonymousClasses(Set<String> found) {
      this.found = found;
    }

    void word(String word) {
      made = inName ? word : made;
      inName |= word.equals("new");
      justClosed = "";
    }

    void sign(char c) {
      if (Character.isWhitespace(c) || c == '/' || c == '.') {
        return;
      } else if (c == '{' && !justClosed.isEmpty()) {
        found.add(justClosed);
      } else if (c == '(') {
        open.push(made);
      }
      justClosed = c == ')' && !open.isEmpty() ? open.pop() : "";
      made = c == '(' || c == ';' || c == '{' ? "" : made;
      inName = false;
    }
  }
}
