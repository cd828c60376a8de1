package dev.asynclint.plugin;

import static com.google.common.truth.Truth.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PluginJarIT {
  @Test
  void holdsOnlyItsOwnPackagesAndRegistersEveryCheck() throws IOException {
    try (JarFile jar = new JarFile("../checker/errorprone/target/asynclint-errorprone.jar")) {
      List<String> foreign =
          jar.stream()
              .map(JarEntry::getName)
              .filter(name -> name.endsWith(".class") && !name.startsWith("dev/asynclint/"))
              .toList();
      byte[] services =
          jar.getInputStream(
                  jar.getEntry("META-INF/services/com.google.errorprone.bugpatterns.BugChecker"))
              .readAllBytes();
      List<String> checks =
          new String(services, UTF_8)
              .lines()
              .map(name -> name.substring(name.lastIndexOf('.') + 1))
              .toList();

      assertThat(foreign).isEmpty();
      assertThat(checks)
          .containsExactlyElementsIn(
              Stream.concat(Javac.RULES.stream(), Stream.of("AsyncLintIncomplete")).toList());
    }
  }
}
