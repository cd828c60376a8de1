package dev.asynclint.judge.generator;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A generated class, which gains fields and methods as productions need them. */
final class ClassText {
  enum Role {
    FUNCTION,
    /** An object that the function opens and closes. */
    SERVICE,
    PLAIN
  }

  private static final Pattern WORD = Pattern.compile("\\w+");
  private static final List<String> IMPORTS =
      Stream.of(
              "dev.asynclint.judge.shop Backends Client Kind Order Outcome",
              "java.io IOException",
              "java.sql Connection PreparedStatement ResultSet SQLException",
              "java.util ArrayList Arrays Collection Collections EnumMap HashMap List Map Objects"
                  + " Optional Queue",
              "java.util.concurrent CancellationException CompletableFuture CompletionException"
                  + " ConcurrentHashMap ConcurrentLinkedQueue CountDownLatch ExecutionException"
                  + " ExecutorService Executors TimeUnit TimeoutException",
              "java.util.concurrent.atomic AtomicBoolean AtomicInteger",
              "java.util.function BiConsumer Consumer",
              "java.util.stream Collectors",
              "javax.sql DataSource",
              "org.apache.flink.api.common.functions OpenContext",
              "org.apache.flink.streaming.api.functions.async CollectionSupplier ResultFuture"
                  + " RichAsyncFunction",
              "org.slf4j Logger LoggerFactory")
          .map(line -> List.of(line.split(" ", -1)))
          .flatMap(words -> words.stream().skip(1).map(type -> words.get(0) + "." + type))
          .toList();

  final String name;
  private final Role role;
  private final Set<String> fields = new LinkedHashSet<>();
  private final StringBuilder opening = new StringBuilder();
  private final StringBuilder closing = new StringBuilder();
  private final StringBuilder members = new StringBuilder();

  ClassText(String name, Role role) {
    this.name = name;
    this.role = role;
  }

  static Set<String> wordsOf(String code) {
    return WORD.matcher(code).results().map(MatchResult::group).collect(Collectors.toSet());
  }

  /** Declares the field unless it is there, and returns its name. */
  String field(String type, String field, String valueInOpen) {
    if (declare(type, field)) {
      onOpen(field + " = " + valueInOpen + ";\n");
    }
    return field;
  }

  boolean declare(String type, String field) {
    return fields.add(
        "private %s%s %s;\n".formatted(role == Role.FUNCTION ? "transient " : "", type, field));
  }

  String client() {
    return field("Client", "client", "backends.client()");
  }

  String pool() {
    if (declare("ExecutorService", "pool")) {
      onOpen("pool = Executors.newFixedThreadPool(4);\n");
      closing.append("pool.shutdown();\n");
    }
    return "pool";
  }

  String reach(ClassText service) {
    if (declare(service.name, "service")) {
      onOpen("service = new " + service.name + "(backends);\n");
      closing.append("service.close();\n");
    }
    return "service";
  }

  void onOpen(String statements) {
    opening.append(statements);
  }

  void add(String member) {
    members.append('\n').append(member);
  }

  boolean isUsed() {
    return !members.isEmpty();
  }

  String source() {
    String body =
        switch (role) {
          case FUNCTION ->
              """
              public class %1$s extends RichAsyncFunction<Order, String> {
              %2$sprivate final Backends backends;

              public %1$s(Backends backends) {
              this.backends = backends;
              }

              @Override
              public void open(OpenContext context) {
              %3$s}

              @Override
              public void close() {
              %4$s}
              %5$s}
              """;
          case SERVICE ->
              """
              final class %1$s {
              %2$s
              %1$s(Backends backends) {
              %3$s}

              void close() {
              %4$s}
              %5$s}
              """;
          case PLAIN -> "final class %1$s {\n%2$s%5$s}\n";
        };
    String log = "private static final Logger LOG = LoggerFactory.getLogger(" + name + ".class);\n";
    String code = body.formatted(name, log + String.join("", fields), opening, closing, members);
    return "package " + Program.PACKAGE + ";\n\n" + importsOf(code) + "\n" + indented(code);
  }

  private static String importsOf(String code) {
    Set<String> words = wordsOf(code);
    return IMPORTS.stream()
        .filter(type -> words.contains(type.substring(type.lastIndexOf('.') + 1)))
        .map(type -> "import " + type + ";\n")
        .collect(Collectors.joining());
  }

  private static String indented(String code) {
    StringBuilder text = new StringBuilder();
    int level = 0;
    for (String line : code.lines().toList()) {
      level -= line.startsWith("}") ? 1 : 0;
      text.append("  ".repeat(line.startsWith(".") ? level + 2 : level)).append(line).append('\n');
      level += line.endsWith("{") ? 1 : 0;
    }
    return text.toString();
  }
}
