package dev.asynclint.runtime;

import org.jspecify.annotations.Nullable;

/** Flink would fail the job here. The cause is what the function threw or completed with. */
public final class JobFailedException extends RuntimeException {
  JobFailedException(String message, @Nullable Throwable cause) {
    super(message + ": " + cause, cause);
  }
}
