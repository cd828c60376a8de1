package dev.asynclint.plugin;

import java.util.List;
import javax.tools.JavaFileObject;

/** Short sources for tests that are about the plugin more than about a rule. */
final class Snippets {
  private static final String IMPORTS =
      "import java.sql.*; import java.util.*; import java.util.concurrent.*; import java.util.function.*;"
          + " import org.apache.flink.streaming.api.datastream.*;"
          + " import org.apache.flink.streaming.api.functions.async.*; import redis.clients.jedis.Jedis; ";

  static final String TIMEOUT =
      "public void timeout(String key, ResultFuture<String> result) { throw new IllegalStateException(); }";

  private Snippets() {}

  /** The package and the imports share the first line with the text. */
  static JavaFileObject file(String className, String text) {
    String packageName = className.substring(0, className.lastIndexOf('.'));
    return Javac.source(className, "package " + packageName + "; " + IMPORTS + text);
  }

  /** A function {@code com.shop.Job} with a timeout, whose statements start on line 2. */
  static JavaFileObject function(String statements, String members) {
    return file(
        "com.shop.Job",
        "class Job implements AsyncFunction<String, String> { "
            + TIMEOUT
            + " public void asyncInvoke(String key, ResultFuture<String> result) throws Exception {\n"
            + statements
            + "\n}\n"
            + members
            + "\n}");
  }

  static List<String> verdicts(List<Javac.Report> reports) {
    return reports.stream().map(Javac.Report::verdict).toList();
  }
}
