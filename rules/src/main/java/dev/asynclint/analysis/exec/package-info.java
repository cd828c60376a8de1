/** The path-sensitive interpreter, which runs one record through an entry point. */
@NullMarked
package dev.asynclint.analysis.exec;

import org.jspecify.annotations.NullMarked;
