package dev.asynclint;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Changes a file in one step, and one process at a time. */
public final class AtomicFile {
  /** Works out a file's next content; null leaves the file as it is. */
  public interface Change {
    byte @Nullable [] content() throws IOException;
  }

  /**
   * A file lock belongs to the whole JVM, in which Maven loads this class once for each module. An
   * interned string is the same object in all of them.
   */
  private static final Object JVM_WIDE = AtomicFile.class.getName().intern();

  private AtomicFile() {}

  /** Keeps the permissions, and a link to the file. */
  public static void change(Path file, Change change) throws IOException {
    Path target =
        Files.exists(file)
            ? file.toRealPath()
            : Objects.requireNonNull(file.toAbsolutePath().getParent())
                .toRealPath()
                .resolve(file.getFileName());
    synchronized (JVM_WIDE) {
      try (FileChannel locks = openLocks()) {
        var unused = locks.lock(target.toString().hashCode() & Integer.MAX_VALUE, 1, false);
        byte[] content = change.content();
        if (content != null) {
          replace(target, content);
        }
      }
    }
  }

  /**
   * One empty file for each user, in which a byte stands for each path. A lock's file cannot be
   * deleted safely, so it lies outside the project.
   */
  private static FileChannel openLocks() throws IOException {
    String user = System.getProperty("user.name").replaceAll("\\W", "_");
    return FileChannel.open(
        Path.of(System.getProperty("java.io.tmpdir"), "asynclint-" + user + ".lock"),
        StandardOpenOption.CREATE,
        StandardOpenOption.WRITE,
        LinkOption.NOFOLLOW_LINKS);
  }

  /**
   * An interrupted JVM waits for this, so as to leave no draft. That of one that was killed
   * outright is overwritten by the next change.
   */
  private static void replace(Path target, byte[] content) throws IOException {
    Path draft = target.resolveSibling("." + target.getFileName() + ".asynclint-draft");
    CompletableFuture<Void> finished = new CompletableFuture<>();
    Thread delaysTheExit = new Thread(finished::join);
    Runtime.getRuntime().addShutdownHook(delaysTheExit);
    try {
      Files.deleteIfExists(draft);
      if (Files.exists(target)) {
        Files.copy(target, draft, StandardCopyOption.COPY_ATTRIBUTES);
      }
      Files.write(draft, content);
      Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      var unused = draft.toFile().delete();
      finished.complete(null);
      dismiss(delaysTheExit);
    }
  }

  private static void dismiss(Thread hook) {
    try {
      Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException e) {
      // The JVM is exiting, and the hook has nothing left to wait for.
    }
  }
}
