package dev.asynclint.runtime.testkit;

/** Something that the function did wrong in a run. */
public record Problem(Kind kind, String description) {
  /** What a test can allow. */
  public enum Kind {
    /**
     * A result was left open although its requests were answered, or {@code timeout} left it so.
     */
    NEVER_COMPLETED,
    /** A failed request never reached the result. */
    FAILURE_LOST,
    COMPLETED_TWICE,
    OPERATOR_THREAD_BLOCKED,
    /** A callback held up the thread that delivers all responses. */
    CLIENT_THREAD_BLOCKED,
    /** A slow request failed the job, because {@code timeout} is not overridden. */
    NO_TIMEOUT_OVERRIDE,
    /** The job failed although no request had. */
    JOB_FAILED,
    THREADS_LEFT
  }

  @Override
  public String toString() {
    return kind + ": " + description;
  }
}
