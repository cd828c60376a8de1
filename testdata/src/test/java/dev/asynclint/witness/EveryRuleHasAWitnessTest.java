package dev.asynclint.witness;

import static com.google.common.truth.Truth.assertThat;

import com.google.errorprone.bugpatterns.BugChecker;
import dev.asynclint.errorprone.RuleChecker;
import dev.asynclint.plugin.Javac;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.ServiceLoader;
import org.junit.jupiter.api.Test;

class EveryRuleHasAWitnessTest {
  private static final List<String> REGISTERED =
      ServiceLoader.load(BugChecker.class).stream()
          .map(ServiceLoader.Provider::type)
          .filter(RuleChecker.class::isAssignableFrom)
          .map(Class::getSimpleName)
          .toList();

  @Test
  void eachRegisteredRuleHasOne() throws ClassNotFoundException {
    assertThat(REGISTERED).containsExactlyElementsIn(Javac.RULES);
    for (String rule : REGISTERED) {
      assertThat(Class.forName(getClass().getPackageName() + "." + rule + "WitnessTest"))
          .isAssignableTo(Witness.class);
    }
  }

  @Test
  void theReadmeLinksToEachPage() throws IOException {
    String readme = Files.readString(Path.of("../README.md"));

    REGISTERED.forEach(rule -> assertThat(readme).contains("(docs/rules/" + rule + ".md)"));
  }
}
