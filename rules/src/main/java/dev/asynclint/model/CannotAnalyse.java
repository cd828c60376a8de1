package dev.asynclint.model;

/** Something could not be checked for a reason that the user can act on. */
public final class CannotAnalyse extends RuntimeException {
  public CannotAnalyse(String reason) {
    super(reason);
  }

  public CannotAnalyse(String reason, Throwable cause) {
    super(reason, cause);
  }
}
