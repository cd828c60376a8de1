package dev.asynclint.scanner;

import java.nio.file.Path;

/**
 * A stretch of one line. Lines and columns count from 1, columns in UTF-16 units.
 *
 * @param endColumn exclusive
 * @param text the whole line
 */
public record Location(Path file, int line, int column, int endColumn, String text) {}
