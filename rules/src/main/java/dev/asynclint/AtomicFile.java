package dev.asynclint;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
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

  /**
   * Keeps the permissions, and a link to the file. An interrupted JVM finishes the change first;
   * what one that was killed outright leaves is cleared by the next change.
   */
  public static void change(Path file, Change change) throws IOException {
    Path target = Files.exists(file) ? file.toRealPath() : file;
    CompletableFuture<Void> finished = new CompletableFuture<>();
    Thread delaysTheExit = new Thread(finished::join);
    synchronized (JVM_WIDE) {
      Runtime.getRuntime().addShutdownHook(delaysTheExit);
      try {
        while (!changeIfLocked(target, change)) {
          Thread.onSpinWait();
        }
      } finally {
        finished.complete(null);
        dismiss(delaysTheExit);
      }
    }
  }

  /** False if the lock's file was deleted by its last holder while this process waited for it. */
  private static boolean changeIfLocked(Path target, Change change) throws IOException {
    Path lock = beside(target, "lock");
    try (FileChannel held = open(lock)) {
      var unused = held.lock();
      // Closing any channel of a file gives up its lock, so this one stays open too.
      try (FileChannel current = open(lock)) {
        if (!isLockedByThisJvm(current)) {
          return false;
        }
        try {
          replace(target, change.content());
          return true;
        } finally {
          Files.deleteIfExists(lock);
        }
      }
    }
  }

  private static boolean isLockedByThisJvm(FileChannel file) throws IOException {
    try {
      var unused = file.tryLock();
      return false;
    } catch (OverlappingFileLockException e) {
      return true;
    }
  }

  private static void replace(Path target, byte @Nullable [] content) throws IOException {
    Path draft = beside(target, "draft");
    Files.deleteIfExists(draft);
    if (content == null) {
      return;
    }
    try {
      if (Files.exists(target)) {
        Files.copy(target, draft, StandardCopyOption.COPY_ATTRIBUTES);
      }
      Files.write(draft, content);
      Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  private static void dismiss(Thread hook) {
    try {
      Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException e) {
      // The JVM is exiting, and the hook has nothing left to wait for.
    }
  }

  private static FileChannel open(Path lock) throws IOException {
    return FileChannel.open(
        lock, StandardOpenOption.CREATE, StandardOpenOption.WRITE, LinkOption.NOFOLLOW_LINKS);
  }

  private static Path beside(Path file, String role) {
    return file.resolveSibling("." + file.getFileName() + ".asynclint-" + role);
  }
}
