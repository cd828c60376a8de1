package dev.asynclint.scanner;

import com.github.javaparser.Position;
import com.github.javaparser.ast.body.BodyDeclaration;
import com.github.javaparser.ast.nodeTypes.NodeWithSimpleName;
import dev.asynclint.Finding;
import dev.asynclint.Place;
import dev.asynclint.baseline.Fingerprint;
import dev.asynclint.config.Configurations;
import dev.asynclint.model.Span;
import dev.asynclint.scanner.files.JavaFile;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Places findings in their files. */
final class Diagnostics {

  private Diagnostics() {}

  static Diagnostic of(Place place, Finding finding, Configurations configurations) {
    Span span = finding.span();
    String member =
        JavaFile.of(span).declarationsAround(span.focus()).stream()
            .flatMap(
                node ->
                    node instanceof BodyDeclaration<?>
                            && node instanceof NodeWithSimpleName<?> named
                        ? Stream.of(named.getNameAsString())
                        : Stream.empty())
            .collect(Collectors.joining("."));
    List<Diagnostic.Step> trace =
        finding.trace().stream()
            .filter(step -> step.span().isWritten())
            .map(
                step -> new Diagnostic.Step(locate(step.span()), step.code() + " " + step.action()))
            .toList();
    JavaFile file = JavaFile.of(span);
    String code = Fingerprint.codeOf(file.text().subSequence(span.focus(), span.end()));
    return new Diagnostic(
        configurations.of(file.path()).levelOf(place.rule(), finding.level()),
        locate(span),
        new Fingerprint(place.rule(), file.path(), member, code),
        trace,
        finding,
        place);
  }

  /** The whole span if it is one line, or else the word or token at its focus. */
  private static Location locate(Span span) {
    JavaFile file = JavaFile.of(span);
    Position focus = file.position(span.focus());
    String line = file.line(focus.line);
    Position start = file.position(span.start());
    Position end = file.position(span.end());
    if (start.line == end.line) {
      return new Location(file.path(), focus.line, start.column, end.column, line);
    }
    Matcher token =
        Pattern.compile("[\\p{L}\\p{N}_$]+|->|::|.")
            .matcher(line)
            .region(focus.column - 1, line.length());
    return new Location(
        file.path(),
        focus.line,
        focus.column,
        token.lookingAt() ? token.end() + 1 : focus.column,
        line);
  }
}
