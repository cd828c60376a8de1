package dev.asynclint.model;

/** A file of code. For a class file, the source file that it was compiled from. */
public interface SourceFile {
  /** The name without its directory. */
  String name();

  /** Empty for a class file. */
  CharSequence text();
}
