/** Symbolic values, and what one path knows of them. */
@NullMarked
package dev.asynclint.analysis.symbolic;

import org.jspecify.annotations.NullMarked;
