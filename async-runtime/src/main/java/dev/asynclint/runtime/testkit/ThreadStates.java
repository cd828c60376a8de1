package dev.asynclint.runtime.testkit;

import java.util.Arrays;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads from a thread's stack what it is waiting for. */
final class ThreadStates {
  /**
   * Waits for something to happen. Locks and monitors are not here, since they pass by themselves.
   */
  private static final Pattern WAIT =
      Pattern.compile(
          "java\\.lang\\.(Thread\\.(sleep|join)|Object\\.wait)"
              + "|java\\.util\\.concurrent\\.(\\w*(Future|Task)\\.(get|join)|(CountDownLatch|CyclicBarrier)\\.await|[\\w$]*\\.awaitTermination|Semaphore\\.(a|tryA)cquire\\w*"
              + "|[\\w$]*(Queue|Deque)\\.(take|put|poll|offer)|ForkJoinPool\\.awaitWork)"
              + "|sun\\.nio\\.ch\\.(NioSocketImpl\\.(read|connect|accept)|SelectorImpl\\.select)"
              + "|java\\.util\\.concurrent\\.locks\\.\\w*\\$ConditionObject\\.await\\w*|io\\.netty\\.channel\\.epoll\\.Native\\.epollWait\\w*"
              + "|com\\.google\\.common\\..*AbstractFuture\\w*\\.get");

  /** Other native code, such as waking a thread, is work. */
  private static final Pattern AT_REST =
      Pattern.compile(".*\\.(park|sleep\\w*|wait\\w*)|(sun\\.nio\\.ch|io\\.netty)\\..*");

  private static final Pattern TAKES_A_LOCK =
      Pattern.compile("java\\.util\\.concurrent\\.locks\\.Reentrant[\\w$]*\\.lock\\w*");

  private static final Pattern NOT_THE_USERS =
      Pattern.compile(
          "(java|jdk|sun|com\\.google\\.common)\\..*|dev\\.asynclint\\.runtime\\.testkit\\.(Service|Backend|Journal)");

  private ThreadStates() {}

  /**
   * The call in which the thread waits, such as {@code CompletableFuture.join}; null if it runs.
   */
  static @Nullable String waitOf(Thread thread, StackTraceElement[] stack) {
    if (stack.length == 0
        || !stack[0].isNativeMethod()
        || !AT_REST.matcher(stack[0].getClassName() + "." + stack[0].getMethodName()).matches()
        || thread.getState() == Thread.State.BLOCKED) {
      return null;
    }
    String found = null;
    for (StackTraceElement frame : stack) {
      String name = frame.getClassName() + "." + frame.getMethodName();
      if (TAKES_A_LOCK.matcher(name).matches()) {
        return null;
      } else if (WAIT.matcher(name).matches()) {
        found = name.substring(frame.getClassName().lastIndexOf('.') + 1);
      } else if (!NOT_THE_USERS.matcher(frame.getClassName()).matches()) {
        break;
      }
    }
    return found;
  }

  /** The innermost frame outside the JDK and the kit. */
  static String userFrame(StackTraceElement[] stack) {
    return Arrays.stream(stack)
        .filter(frame -> !NOT_THE_USERS.matcher(frame.getClassName()).matches())
        .map(frame -> frame.getFileName() + ":" + frame.getLineNumber())
        .findFirst()
        .orElse("an unknown place");
  }

  static boolean runs(StackTraceElement[] stack, Class<?> code) {
    return Arrays.stream(stack).anyMatch(frame -> frame.getClassName().equals(code.getName()));
  }
}
