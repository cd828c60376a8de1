package dev.asynclint.runtime.testkit;

import static com.google.common.truth.Truth.assertThat;

import java.util.Arrays;
import org.junit.jupiter.api.Test;

class ThreadStatesTest {
  private static final int NATIVE = -2;
  private static final String OFFER = "java.util.concurrent.LinkedBlockingQueue.offer";

  @Test
  void aQueueCountsOnlyWhileItWaitsForRoomOrAnElement() {
    assertThat(
            waitIn(
                "jdk.internal.misc.Unsafe.park",
                "java.util.concurrent.locks.AbstractQueuedSynchronizer$ConditionObject.awaitNanos",
                OFFER))
        .isEqualTo("LinkedBlockingQueue.offer");
    assertThat(
            waitIn(
                "jdk.internal.misc.Unsafe.park",
                "java.util.concurrent.locks.ReentrantLock.lock",
                OFFER))
        .isNull();
    assertThat(waitIn("jdk.internal.misc.Unsafe.unpark", OFFER)).isNull();
  }

  private static String waitIn(String... methods) {
    return ThreadStates.waitOf(
        Thread.currentThread(),
        Arrays.stream(methods)
            .map(
                name ->
                    new StackTraceElement(
                        name.substring(0, name.lastIndexOf('.')),
                        name.substring(name.lastIndexOf('.') + 1),
                        null,
                        NATIVE))
            .toArray(StackTraceElement[]::new));
  }
}
