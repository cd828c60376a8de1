package dev.asynclint.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.asynclint.config.Configurations;
import dev.asynclint.scanner.files.Encodings;
import dev.asynclint.scanner.files.SourceTree;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A project in a temporary folder, and the command line run on it. */
final class Workspace {
  record Outcome(int exitCode, String out, String err) {}

  static final String LOOKUP = "job/src/main/java/shop/Lookup.java";
  static final String DAO = "dao/src/main/java/shop/data/Dao.java";
  static final String LOOKUP_TEXT =
      """
      package shop;

      import java.util.List;
      import org.apache.flink.streaming.api.functions.async.*;
      import shop.data.Dao;

      public class Lookup extends RichAsyncFunction<String, String> {
        private Dao dao;

        public void asyncInvoke(String key, ResultFuture<String> result) throws Exception {
          result.complete(List.of(dao.find(key)));
        }

        public void timeout(String key, ResultFuture<String> result) {
          result.complete(List.of(key));
        }
      }
      """;

  final Path root;

  /** It starts with one error, whose query is in another module. */
  Workspace(Path folder) throws IOException {
    root = folder.toRealPath();
    write("pom.xml", "<project/>");
    write("job/pom.xml", "<project/>");
    write("dao/pom.xml", "<project/>");
    write(LOOKUP, LOOKUP_TEXT);
    write(
        DAO,
        """
        package shop.data;

        public class Dao {
          java.sql.Connection connection;

          public String find(String key) throws Exception {
            return connection.createStatement().executeQuery(key).getString(1);
          }
        }
        """);
  }

  void write(String file, String text) throws IOException {
    write(file, text.getBytes(UTF_8));
  }

  void write(String file, byte[] bytes) throws IOException {
    Files.createDirectories(root.resolve(file).getParent());
    Files.write(root.resolve(file), bytes);
  }

  /** Makes it a Git repository with no build, and one error in each of the folders. */
  void splitInto(String... folders) throws IOException {
    for (String file : List.of("pom.xml", "job/pom.xml", "dao/pom.xml", LOOKUP)) {
      Files.delete(root.resolve(file));
    }
    write(".git/HEAD", "");
    for (String folder : folders) {
      write(folder + "/shop/Lookup.java", LOOKUP_TEXT);
    }
  }

  /** Accepts the folder's findings in a baseline that lies in it. */
  void acceptIn(String folder) {
    Path baseline = root.resolve(folder).resolve("asynclint-baseline.json");
    checkOnly(folder, "--update-baseline", "--baseline", baseline.toString());
  }

  /** Moves a file or a folder out of the project, and leaves a link in its place. */
  void moveAndLink(String path, Path elsewhere) throws IOException {
    Path link = root.resolve(path);
    Files.createSymbolicLink(link, Files.move(link, elsewhere.resolve(link.getFileName())));
  }

  Outcome check(String... flags) {
    return checkOnly("", flags);
  }

  Outcome checkOnly(String path, String... flags) {
    return run(
        Stream.concat(Stream.of("check", root.resolve(path).toString()), Stream.of(flags))
            .toArray(String[]::new));
  }

  /** The command line in a process of its own, which starts in the project's folder. */
  Process start(String... args) throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName()));
    command.addAll(List.of(args));
    return new ProcessBuilder(command)
        .directory(root.toFile())
        .redirectErrorStream(true)
        .redirectOutput(ProcessBuilder.Redirect.DISCARD)
        .start();
  }

  SourceTree tree() throws IOException {
    return new SourceTree(
        root, List.of(), new Encodings(root, Configurations.NONE, UTF_8), (read, total) -> {});
  }

  JsonObject firstSarifResult() {
    return JsonParser.parseString(check("--format", "sarif").out())
        .getAsJsonObject()
        .getAsJsonArray("runs")
        .get(0)
        .getAsJsonObject()
        .getAsJsonArray("results")
        .get(0)
        .getAsJsonObject();
  }

  static Outcome run(String... args) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    java.io.StringWriter err = new java.io.StringWriter();
    int exitCode = Main.run(out, new PrintWriter(err), args);
    return new Outcome(exitCode, out.toString(UTF_8), err.toString());
  }
}
