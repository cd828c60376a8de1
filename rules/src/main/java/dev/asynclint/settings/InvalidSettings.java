package dev.asynclint.settings;

/** A mistake in a file that the user wrote. The message names the file and the line. */
public final class InvalidSettings extends RuntimeException {
  public InvalidSettings(String message) {
    super(message);
  }
}
