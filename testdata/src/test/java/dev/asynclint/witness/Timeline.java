package dev.asynclint.witness;

import com.google.common.xml.XmlEscapers;
import dev.asynclint.runtime.Clock;
import dev.asynclint.runtime.Event;
import dev.asynclint.runtime.testkit.Run;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** Draws two runs, one above the other on one time axis, with a row for each record. */
final class Timeline {
  private static final int WIDTH = 860;
  private static final int LEFT = 64;
  private static final int PLOT = 470;
  private static final int ROW = 20;
  private static final int BAR = 12;

  private enum Phase {
    WAITS("not yet taken", "#d5d9de"),
    BLOCKS("request blocks the operator", "#d55e00"),
    QUEUED("queued for a thread", "#e69f00"),
    REQUEST("request in flight", "#0072b2"),
    OPEN("answered, but left open", "#cc79a7"),
    DONE("done, waits its turn", "#9bd3c0");

    final String label;
    final String colour;

    Phase(String label, String colour) {
      this.label = label;
      this.colour = colour;
    }
  }

  private final StringBuilder svg = new StringBuilder();
  private final Set<Phase> used = EnumSet.noneOf(Phase.class);
  private final List<String> inputs;
  private final long spanMillis;
  private int y = 24;

  private Timeline(List<String> inputs, long endMillis) {
    this.inputs = inputs;
    this.spanMillis = (endMillis + 99) / 100 * 100;
  }

  static String of(List<String> inputs, Run<String> faulty, Run<String> fixed) {
    Timeline timeline = new Timeline(inputs, Math.max(end(faulty), end(fixed)) / 1_000_000);
    timeline.panel("Faulty", faulty);
    timeline.panel("Fixed", fixed);
    timeline.axis();
    timeline.legend();
    return """
        <svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %1$d %2$d" font-family="sans-serif" font-size="12" role="img">
        <title>The faulty and the fixed function, record by record</title>
        <rect width="100%%" height="100%%" fill="#fff"/>
        %s</svg>
        """
        .formatted(WIDTH, timeline.y, timeline.svg);
  }

  private void panel(String title, Run<String> run) {
    String summary =
        "%s: %d of %d records out, at most %d in flight, %s at %d ms"
            .formatted(
                title,
                run.outputs().size(),
                inputs.size(),
                run.mostRequestsInFlight(),
                run.failure() == null ? "done" : "job failed",
                end(run) / 1_000_000);
    text(8, y, summary, " font-weight=\"bold\" font-size=\"13\"");
    y += 10;
    for (int record = 1; record <= inputs.size(); record++) {
      row(run, record);
      y += ROW;
    }
    y += 22;
  }

  private void row(Run<String> run, int record) {
    String input = inputs.get(record - 1);
    long end = end(run);
    long invoked = time(run, record, Event.Kind.INVOKED);
    long completed = Math.min(end, time(run, record, Event.Kind.COMPLETED));
    long emitted = time(run, record, Event.Kind.EMITTED);
    long timedOut = time(run, record, Event.Kind.TIMED_OUT);
    Run.Request request =
        run.requests().stream().filter(made -> input.equals(made.key())).findFirst().orElseThrow();
    long answered = Math.min(end, request.answeredNanos());

    text(8, y + BAR - 1, input, "");
    bar(Phase.WAITS, 0, invoked);
    bar(Phase.QUEUED, invoked, request.sentNanos());
    bar(
        time(run, record, Event.Kind.RETURNED) > invoked ? Phase.BLOCKS : Phase.REQUEST,
        request.sentNanos(),
        answered);
    bar(Phase.OPEN, answered, completed);
    bar(Phase.DONE, completed, Math.min(end, emitted));
    if (request.failed()) {
      cross(x(answered));
    }
    if (emitted != Clock.NEVER) {
      svg.append(
          "<circle cx=\"%d\" cy=\"%d\" r=\"4\" fill=\"#111\"/>\n"
              .formatted(x(emitted), y + BAR / 2));
    }
    String output =
        run.outputs().stream()
            .filter(line -> line.startsWith(input + ":"))
            .findFirst()
            .map(line -> line.substring(input.length() + 2))
            .orElse("never emitted");
    text(
        LEFT + PLOT + 12,
        y + BAR - 1,
        (timedOut == Clock.NEVER ? "" : "timeout, then ") + output,
        emitted == Clock.NEVER || timedOut != Clock.NEVER ? " fill=\"#b00020\"" : "");
  }

  private void bar(Phase phase, long fromNanos, long toNanos) {
    if (toNanos > fromNanos) {
      used.add(phase);
      box(x(fromNanos), x(toNanos) - x(fromNanos), phase);
    }
  }

  private void axis() {
    y -= 18;
    svg.append("<path d=\"M%d %dh%d\" stroke=\"#555\"/>\n".formatted(LEFT, y, PLOT));
    for (long millis = 0; millis <= spanMillis; millis += spanMillis > 600 ? 200 : 100) {
      int x = x(millis * 1_000_000);
      svg.append("<path d=\"M%d %dv4\" stroke=\"#555\"/>\n".formatted(x, y));
      text(x, y + 17, millis + " ms", " text-anchor=\"middle\" fill=\"#555\"");
    }
    y += 32;
  }

  private void legend() {
    int x = 8;
    for (Phase phase : used) {
      box(x, 16, phase);
      text(x + 21, y + BAR - 1, phase.label, "");
      x += 44 + 6 * phase.label.length();
    }
    svg.append(
        "<circle cx=\"%d\" cy=\"%d\" r=\"4\" fill=\"#111\"/>\n".formatted(x + 4, y + BAR / 2));
    text(x + 14, y + BAR - 1, "emitted", "");
    if (svg.indexOf("stroke-width") >= 0) {
      cross(x + 84);
      text(x + 94, y + BAR - 1, "request failed", "");
    }
    y += 24;
  }

  private void box(int x, int width, Phase phase) {
    svg.append(
        "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" fill=\"%s\"/>\n"
            .formatted(x, y, width, BAR, phase.colour));
  }

  private void cross(int x) {
    svg.append(
        "<path d=\"M%d %dl10 10m0-10l-10 10\" stroke=\"#111\" stroke-width=\"2\"/>\n"
            .formatted(x - 5, y + 1));
  }

  private void text(int x, int baseline, String text, String attributes) {
    svg.append(
        "<text x=\"%d\" y=\"%d\"%s>%s</text>\n"
            .formatted(x, baseline, attributes, XmlEscapers.xmlContentEscaper().escape(text)));
  }

  private int x(long nanos) {
    return LEFT + (int) (nanos / 1_000 * PLOT / (spanMillis * 1_000));
  }

  private static long time(Run<String> run, int record, Event.Kind kind) {
    return run.trace().stream()
        .filter(event -> event.record() == record && event.kind() == kind)
        .mapToLong(Event::nanos)
        .min()
        .orElse(Clock.NEVER);
  }

  private static long end(Run<String> run) {
    return run.trace().stream().mapToLong(Event::nanos).max().orElseThrow();
  }
}
