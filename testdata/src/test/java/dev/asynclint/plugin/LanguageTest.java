package dev.asynclint.plugin;

import java.io.IOException;
import javax.annotation.processing.Processor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;

/** Code that the fixtures cannot hold, since they are compiled as plain Java 17. */
class LanguageTest {
  @Test
  void lombokAddsNoFindingAndHidesNone() throws Exception {
    Processor lombok =
        Class.forName("lombok.launch.AnnotationProcessorHider$AnnotationProcessor")
            .asSubclass(Processor.class)
            .getConstructor()
            .newInstance();
    String code =
        """
        @lombok.extern.slf4j.Slf4j @lombok.RequiredArgsConstructor
        class Job implements AsyncFunction<String, String> {
          @lombok.Getter private final Jedis jedis;
          @lombok.Getter(lazy = true) private final Map<String, String> table = jedis.hgetAll("t");
          @lombok.SneakyThrows
          public void asyncInvoke(@lombok.NonNull String key, ResultFuture<String> result) {
            log.info("{}", getTable());
            lombok.val value = getJedis().get(key); // error: AsyncBlockingCall
            CompletableFuture.runAsync(new Reply(result, trim(value)));
          }
          @lombok.SneakyThrows
          public void timeout(String key, ResultFuture<String> result) { // error: AsyncResultNotCompleted
            log.warn(key);
          }
          static String trim(@lombok.NonNull String value) { return value.trim(); }
          @lombok.Value static class Reply implements Runnable {
            ResultFuture<String> result;
            String value;
            @lombok.SneakyThrows public void run() { getResult().complete(List.of(trim(value))); }
          }
        }
        """;

    Marks.assertHold(new Javac().withProcessor(lombok), Snippets.file("com.shop.Job", code));
  }

  @Test
  void rareSyntaxIsTranslated() throws IOException {
    String code =
        """
        outer: for (;;) { do { if (key.isEmpty()) { continue outer; } else { break outer; } } while (true); }
        Runnable task = (Runnable & java.io.Serializable) () -> jedis.del(key); // error: AsyncBlockingCall
        IntFunction<int[][]> make = int[][]::new;
        Supplier<Job> job = Job::new;
        class Local { int size = make.apply(1).clone().length; String name() { return Job.super.toString(); } }
        assert new Local().name() != null : int.class;
        int n = switch (key.charAt(0)) { case 'a', 'b' -> 1; default -> { task.run(); yield 2; } };
        if ((Object) result instanceof ResultFuture<?> same) { same.complete(List.of()); } else { throw null; }""";

    Marks.assertHold(new Javac(), Snippets.function(code, "Jedis jedis;"));
  }

  @Test
  @EnabledForJreRange(min = JRE.JAVA_21)
  void virtualThreadsAreNoPool() throws IOException {
    String code =
        """
        virtual.execute(() -> jedis.del(key));
        Executors.newThreadPerTaskExecutor(Thread.ofVirtual().name("v").factory()).execute(() -> jedis.del(key));
        Thread.startVirtualThread(() -> jedis.del(key));
        Thread.ofVirtual().start(() -> jedis.del(key));
        Thread.ofPlatform().start(() -> jedis.del(key)); // warning: AsyncThreadPoolWrapper
        result.complete(List.of());""";

    Marks.assertHold(
        new Javac(),
        Snippets.function(
            code,
            "redis.clients.jedis.JedisPooled jedis; Executor virtual = Executors.newVirtualThreadPerTaskExecutor();"));
  }

  @Test
  @EnabledForJreRange(min = JRE.JAVA_21)
  void aSwitchOverPatternsIsExhaustive() throws IOException {
    String code =
        """
        if (reply instanceof Hit(String value)) { jedis.del(value); } // error: AsyncBlockingCall
        switch (reply) {
          case Hit(String value) when value.isEmpty() -> {} // error: AsyncResultNotCompleted
          case Hit(String value) when jedis.exists(value) -> result.complete(List.of()); // error: AsyncBlockingCall
        case Hit hit -> result.complete(List.of(hit.value()));
          case Miss miss -> result.complete(List.of());
        }""";
    String members =
        "sealed interface Reply {} record Hit(String value) implements Reply {} record Miss() implements Reply {} Reply reply; Jedis jedis;";

    Marks.assertHold(new Javac(), Snippets.function(code, members));
  }
}
