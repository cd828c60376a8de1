package dev.asynclint.witness;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.asynclint.fixtures.failureignored.SuccessOnlyPrices;
import dev.asynclint.runtime.testkit.AsyncTestKit;
import dev.asynclint.runtime.testkit.Backend;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class TestKitPageTest {
  @Test
  void theExampleFailsAsThePageSays() throws IOException {
    String page = Files.readString(Path.of("../docs/test-kit.md"));
    String self =
        Files.readString(Path.of("src/test/java/dev/asynclint/witness/TestKitPageTest.java"));
    String code = page.split("```java\n", -1)[1].split("```", -1)[0];

    assertThat(self).contains(code.indent(4));
    assertThat(page)
        .contains(
            assertThrows(AssertionError.class, TestKitPageTest::example).getMessage() + "\n```");
  }

  private static void example() {
    Backend<String, String> shop = Backend.answering(sku -> "1.99");
    AsyncTestKit.of(new SuccessOnlyPrices(shop::call), List.of("tea", "milk", "jam"))
        .against(shop)
        .verify();
  }
}
