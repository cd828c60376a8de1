package dev.asynclint.cli;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static dev.asynclint.cli.Workspace.DAO;
import static dev.asynclint.cli.Workspace.LOOKUP;
import static dev.asynclint.cli.Workspace.LOOKUP_TEXT;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.asynclint.Rule;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which files are read, and how. */
class CheckTest {
  private Workspace project;

  @BeforeEach
  void makeProject(@TempDir Path folder) throws IOException {
    project = new Workspace(Files.createDirectory(folder.resolve("my jobs")));
  }

  @Test
  void oneFileIsCheckedWithTheHelpersOfOtherModules() {
    Workspace.Outcome outcome = project.checkOnly(LOOKUP);
    assertThat(outcome.exitCode()).isEqualTo(1);
    assertThat(outcome.out()).contains("error[AsyncBlockingCall]");
    assertThat(outcome.out()).contains("Dao.find (Dao.java:7) calls Statement.executeQuery");
    assertThat(project.checkOnly(DAO).exitCode()).isEqualTo(0);
  }

  @Test
  void theLevelDecidesTheExitCode() throws IOException {
    assertThat(project.check("--fail-on", "never").exitCode()).isEqualTo(0);
    project.write(LOOKUP, LOOKUP_TEXT.replace("dao.find(key)", "key").replace("timeout", "unused"));
    assertThat(project.check().exitCode()).isEqualTo(0);
    assertThat(project.check("--fail-on", "warning").exitCode()).isEqualTo(1);
    assertThat(project.check("--fail-on", "fatal").exitCode()).isEqualTo(2);
  }

  @Test
  void howAFileIsSavedChangesNoFinding() throws IOException {
    for (byte[] saved :
        List.of(
            LOOKUP_TEXT.replace("\n", "\r\n").getBytes(UTF_8),
            ("\uFEFF" + LOOKUP_TEXT).getBytes(UTF_8),
            LOOKUP_TEXT.replace("  ", "\t").getBytes(UTF_8),
            LOOKUP_TEXT
                .replace("Dao dao;", "Dao dao; /* 查询维度表 */")
                .getBytes(java.nio.charset.Charset.forName("GBK")))) {
      project.write(LOOKUP, saved);
      Workspace.Outcome outcome = project.check();
      assertThat(outcome.exitCode()).isEqualTo(1);
      assertThat(outcome.out()).contains("Lookup.java:11:");
    }
  }

  @Test
  void modernSyntaxIsFollowed() throws IOException {
    project.write(
        LOOKUP,
        LOOKUP_TEXT.replace(
            "result.complete(List.of(dao.find(key)));",
            """
        record Box(Dao dao) {}
        var box = new Box(dao);
        Object any = box;
        var text = switch (any) { case Box(Dao _) when key.isEmpty() -> ""; default -> { yield box.dao().find(key); } };
        result.complete(List.of(text));"""));
    assertThat(project.check().out()).contains("error[AsyncBlockingCall]");
  }

  @Test
  void aFileThatDoesNotParseIsNamedAndTheRestIsChecked() throws IOException {
    project.write(
        "job/src/main/java/shop/Broken.java", "package shop;\nclass Broken {\n  void f( {\n}\n");
    Workspace.Outcome outcome = project.check();
    assertThat(outcome.exitCode()).isEqualTo(2);
    assertThat(outcome.err()).contains("Broken.java:3: it does not parse");
    assertThat(outcome.out()).contains("error[AsyncBlockingCall]");
  }

  @Test
  void aCommentThatNeverEndsIsNamedWhereItStarts() throws IOException {
    project.write(Workspace.LOOKUP, Workspace.LOOKUP_TEXT.replace("Dao dao;", "Dao dao; /*/"));
    assertThat(project.check().err())
        .contains("Lookup.java:8: it does not parse: a comment is never closed");
  }

  @Test
  void codeThatIsMarkedGeneratedToEscapeCoverageIsChecked() throws IOException {
    project.write(
        Workspace.LOOKUP,
        Workspace.LOOKUP_TEXT.replace("public class", "@lombok.Generated public class"));
    assertThat(project.check().out()).contains("error[AsyncBlockingCall]");
  }

  @Test
  void aModuleDeepInARepositoryHasTheConfigurationAtItsTop() throws IOException {
    project.write(".git/HEAD", "");
    project.write("a/b/c/job/pom.xml", "<project/>");
    project.write("a/b/c/" + Workspace.LOOKUP, Workspace.LOOKUP_TEXT);
    assertThat(project.checkOnly("a/b/c/job").exitCode()).isEqualTo(1);
    project.write("asynclint.toml", "[rules]\nAsyncBlockingCall = \"off\"");
    assertThat(project.checkOnly("a/b/c/job").exitCode()).isEqualTo(0);
  }

  @Test
  void aPageInTheTerminalLinksToNoOther() {
    Rule.all()
        .forEach(
            rule -> assertThat(Workspace.run("explain", rule.name()).out()).doesNotContain(".md"));
  }

  @Test
  void aFileWithNoCodeDeclaresNothing() throws IOException {
    for (String text : List.of("", "  ", "// Dao", "/* Dao */\n")) {
      project.write("job/src/main/java/shop/Later.java", text);

      assertThat(project.tree().draft(project.root.resolve("Later.java"), text).unit().getTypes())
          .isEmpty();
      assertThat(project.check().exitCode()).isEqualTo(1);
    }
  }

  @Test
  void aUnicodeEscapeIsReadInANameAndRefusedWhereItHidesCode() throws IOException {
    String escape = "\\" + "u00";
    project.write(
        Workspace.LOOKUP,
        Workspace.LOOKUP_TEXT.replace(
            "result.complete(List.of(dao.find",
            escape + "72esult.complete(List.of(dao.f" + escape + "69nd"));
    assertThat(project.check().err()).contains(": 1 error.");
    assertThat(project.check().out()).contains("AsyncBlockingCall");

    project.write(
        Workspace.LOOKUP,
        Workspace.LOOKUP_TEXT.replace("Dao dao;", "// " + escape + "0a Dao dao;"));
    assertThat(project.check().err())
        .containsMatch("not checked: .*Lookup.java:8: a Unicode escape");
  }

  @Test
  void nothingToCheckIsNoCleanResult() throws IOException {
    Files.createDirectory(project.root.resolve("empty"));
    assertThat(project.checkOnly("empty").exitCode()).isEqualTo(2);
    assertThat(project.checkOnly("missing").exitCode()).isEqualTo(2);
    assertThat(project.checkOnly("missing").err()).contains("does not exist");
  }

  @Test
  void buildOutputAndResourcesAreSkipped() throws IOException {
    Files.delete(project.root.resolve(LOOKUP));
    project.write("job/target/generated-sources/Lookup.java", LOOKUP_TEXT);
    project.write("job/src/main/resources/archetype/Job.java", "#set($a = 1) {");
    assertThat(project.check().exitCode()).isEqualTo(0);
  }

  @Test
  void ofTwoClassesWithOneNameTheNearerIsMeant() throws IOException {
    project.write(
        "job/src/main/java/misplaced/Dao.java",
        "package shop.data; public class Dao { public String find(String key) { return key; } }");
    assertThat(project.check().exitCode()).isEqualTo(0);
  }

  @Test
  void lombokAccessorsAreFollowed() throws IOException {
    project.write(
        "job/src/main/java/shop/Holder.java",
        "package shop; @lombok.Data class Holder { private shop.data.Dao dao; }");
    project.write(
        LOOKUP,
        LOOKUP_TEXT
            .replace("Dao dao", "Holder holder")
            .replace("dao.find", "holder.getDao().find"));
    assertThat(project.check().out()).contains("error[AsyncBlockingCall]");
  }

  @Test
  void librariesAreKnownWithNoJar() throws IOException {
    Map<String, String> calls =
        Map.of(
            "org.apache.flink.api.java.tuple.Tuple2<String, java.util.concurrent.CompletableFuture<String>> dao",
            "dao.f1.join()",
            "com.openai.client.OpenAIClient dao",
            "dao.chat().completions().create(null).id()",
            "dev.langchain4j.model.chat.ChatModel dao",
            "dao.chat(key)",
            "com.mongodb.client.MongoDatabase dao",
            "dao.getCollection(key).find().limit(1).first().toJson()",
            "org.elasticsearch.client.RestHighLevelClient dao",
            "dao.get(null, null).getId()",
            "org.redisson.api.RedissonClient dao",
            "dao.<String>getBucket(key).get()",
            "org.springframework.data.redis.core.StringRedisTemplate dao",
            "dao.opsForValue().get(key)",
            "String dao",
            "cn.hutool.http.HttpRequest.get(dao).timeout(5).execute().body()",
            "redis.clients.jedis.JedisPool dao",
            "dao.getResource().get(key)");
    for (Map.Entry<String, String> call : calls.entrySet()) {
      project.write(
          LOOKUP,
          LOOKUP_TEXT.replace("Dao dao", call.getKey()).replace("dao.find(key)", call.getValue()));
      assertWithMessage(call.getValue())
          .that(project.check().out())
          .containsMatch("\\[Async(BlockingCall|FutureJoin)]");
    }
  }

  @Test
  void rulesAreListedAndExplained() {
    assertThat(Workspace.run("rules").out()).containsMatch("AsyncFutureJoin +error");
    assertThat(Workspace.run("explain", "AsyncFutureJoin").out()).contains("join()");
    assertThat(Workspace.run("explain", "AsyncFutureJion").err())
        .contains("did you mean 'AsyncFutureJoin'");
  }

  @Test
  void anInheritedFaultBeyondThePathIsReported() throws IOException {
    project.write(
        "app/src/main/java/shop/Prices.java", "package shop; class Prices extends Lookup {}");
    assertThat(project.checkOnly("app").out()).contains("Lookup.java:11:");
  }

  @Test
  void aBrokenImplementationBeyondThePathIsNamed() throws IOException {
    project.write(DAO, "package shop.data; public interface Dao { String find(String key); }");
    project.write(
        "dao/src/main/java/shop/data/SqlDao.java",
        "package shop.data; class SqlDao implements Dao { void f( }");
    assertThat(project.checkOnly("job").err()).contains("SqlDao.java:1: it does not parse");
  }

  @Test
  void linkedSourcesAndModulesNamedLikeOutputAreRead(@TempDir Path elsewhere) throws IOException {
    Files.move(project.root.resolve(LOOKUP), elsewhere.resolve("Lookup.java"));
    project.write("generated-events/pom.xml", "<project/>");
    Files.createSymbolicLink(project.root.resolve("generated-events/src"), elsewhere);
    Files.createSymbolicLink(elsewhere.resolve("src"), elsewhere);
    assertThat(project.check().err()).contains("1 error");
  }

  @Test
  void aSubclassBeyondThePathsKeepsItsFindings() throws IOException {
    project.write("other/pom.xml", "<project/>");
    project.write(
        "other/src/main/java/shop/Sub.java",
        "package shop; class Sub extends Lookup { Object lock = new Object(); }");
    assertThat(project.checkOnly("job").out()).doesNotContain("Sub.java");
    assertThat(project.check().out()).contains("Sub.java");
  }

  @Test
  void aTestsFakeDoesNotSpeakForItsBaseClass() throws IOException {
    project.write(
        LOOKUP,
        "package shop; import org.apache.flink.streaming.api.functions.async.*; abstract class Lookup implements AsyncFunction<String, String> { abstract void ask(ResultFuture<String> r); public void asyncInvoke(String k, ResultFuture<String> r) { ask(r); } public void timeout(String k, ResultFuture<String> r) { ask(r); } }");
    project.write(
        "job/src/test/java/shop/Fake.java",
        "package shop; import org.apache.flink.streaming.api.functions.async.*; class Fake extends Lookup { void ask(ResultFuture<String> r) {} }");
    assertThat(project.check().out()).isEmpty();
  }
}
