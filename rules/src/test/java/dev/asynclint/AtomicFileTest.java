package dev.asynclint;

import static com.google.common.truth.Truth.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AtomicFileTest {
  private static final int PROCESSES = 3;
  private static final int CHANGES = 100;

  @TempDir Path folder;

  /** Adds one to the number in the file, over and over. */
  public static final class Counter {
    private Counter() {}

    public static void main(String[] args) throws IOException {
      Path file = Path.of(args[0]);
      System.out.println();
      for (int i = 0; i < Integer.parseInt(args[1]); i++) {
        AtomicFile.change(
            file,
            () -> String.valueOf(Integer.parseInt(Files.readString(file)) + 1).getBytes(UTF_8));
        System.out.println(i);
      }
    }
  }

  @Test
  void noChangeIsLostBetweenProcesses() throws Exception {
    Path file = Files.writeString(folder.resolve("count"), "0");
    List<Process> all = new ArrayList<>();
    for (int i = 0; i < PROCESSES; i++) {
      all.add(count(file, CHANGES));
    }
    for (Process each : all) {
      assertThat(each.waitFor()).isEqualTo(0);
    }
    assertThat(Files.readString(file)).isEqualTo(String.valueOf(PROCESSES * CHANGES));
    assertThat(folder.toFile().list()).asList().containsExactly("count");
  }

  @Test
  void aProcessThatIsToldToStopLeavesNothing() throws Exception {
    Path file = Files.writeString(folder.resolve("count"), "0");
    for (int i = 0; i < PROCESSES; i++) {
      Process counting = count(file, Integer.MAX_VALUE);
      assertThat(counting.getInputStream().readNBytes(CHANGES)).hasLength(CHANGES);
      counting.toHandle().destroy();
      counting.waitFor();
      assertThat(folder.toFile().list()).asList().containsExactly("count");
    }
  }

  @Test
  void aProcessThatWaitsForItsTurnCanBeStopped() throws IOException {
    Path file = Files.writeString(folder.resolve("count"), "0");
    AtomicFile.change(
        file,
        () -> {
          Process waiting = count(file, 1);
          try {
            assertThat(waiting.getInputStream().read()).isNotEqualTo(-1);
            assertThat(waiting.waitFor(1, TimeUnit.SECONDS)).isFalse();
            waiting.toHandle().destroy();
            assertThat(waiting.waitFor(20, TimeUnit.SECONDS)).isTrue();
          } catch (InterruptedException e) {
            throw new AssertionError(e);
          } finally {
            waiting.destroyForcibly();
          }
          return null;
        });
    assertThat(Files.readString(file)).isEqualTo("0");
    assertThat(folder.toFile().list()).asList().containsExactly("count");
  }

  @Test
  void whatAKilledOneLeftIsClearedByTheNextChange() throws IOException {
    Path file = Files.writeString(folder.resolve("count"), "0");
    Files.writeString(folder.resolve(".count.asynclint-draft"), "half");
    AtomicFile.change(file, () -> "1".getBytes(UTF_8));
    assertThat(Files.readString(file)).isEqualTo("1");
    assertThat(folder.toFile().list()).asList().containsExactly("count");
  }

  private static Process count(Path file, int times) throws IOException {
    return new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-cp",
            System.getProperty("java.class.path"),
            Counter.class.getName(),
            file.toString(),
            String.valueOf(times))
        .start();
  }
}
