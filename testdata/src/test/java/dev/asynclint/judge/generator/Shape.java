package dev.asynclint.judge.generator;

/** The types of the values that pass through generated code. */
enum Shape {
  TEXT("String", "%s"),
  NULLABLE("String", "String.valueOf(%s)"),
  BOOLEAN("Boolean", "String.valueOf(%s)"),
  KIND("Kind", "%s.name()"),
  OPTIONAL("Optional<String>", "%s.orElse(\"none\")"),
  OUTCOME("Outcome", "%s.toString()"),
  ROWS("List<String>", "String.join(\",\", %s)");

  final String type;
  private final String asText;

  Shape(String type, String asText) {
    this.type = type;
    this.asText = asText;
  }

  String asText(String variable) {
    return asText.formatted(variable);
  }

  String futureType() {
    return "CompletableFuture<" + type + ">";
  }
}
