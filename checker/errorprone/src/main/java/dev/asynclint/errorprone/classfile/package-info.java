/**
 * Translates class files to the model: their calls and data flow exactly, their control flow as a
 * sketch that is good enough to tell one-time set-up and {@code isDone} guards.
 */
package dev.asynclint.errorprone.classfile;
