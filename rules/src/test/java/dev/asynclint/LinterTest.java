package dev.asynclint;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.asynclint.catalogue.Catalogue;
import dev.asynclint.model.CannotAnalyse;
import dev.asynclint.model.SourceFile;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class LinterTest {
  @Test
  void aReasonIsTheUsersOrPointsAtTheBug() {
    RuntimeException withNoStack = new IllegalStateException("odd");
    withNoStack.setStackTrace(new StackTraceElement[0]);

    assertThat(Linter.reason(new CannotAnalyse("too large"))).isEqualTo("too large");
    assertThat(Linter.reason(new StackOverflowError())).contains("nested too deeply");
    assertThat(Linter.reason(new IllegalStateException("odd")))
        .containsMatch("IllegalStateException: odd at .*LinterTest");
    assertThat(Linter.reason(withNoStack)).isEqualTo("java.lang.IllegalStateException: odd");
  }

  @Test
  void whatEndsTheRunReachesTheCaller() {
    assertThrows(
        CannotAnalyse.class,
        () ->
            run(
                () -> {
                  throw new CannotAnalyse("unreadable");
                }));
    assertThrows(
        CancellationException.class,
        () ->
            run(
                () -> {
                  throw new CancellationException();
                }));
    assertThrows(
        IllegalStateException.class,
        () ->
            run(
                () -> {
                  throw new ArithmeticException();
                }));
  }

  private static void run(Supplier<dev.asynclint.model.Program> sources) {
    Linter.Policy unused =
        new Linter.Policy() {
          @Override
          public Catalogue catalogue(SourceFile file) {
            throw new AssertionError();
          }

          @Override
          public Level levelOf(String rule, Level own, SourceFile file) {
            throw new AssertionError();
          }
        };
    new Linter(sources, unused, () -> {}).run(Rule.all());
  }
}
