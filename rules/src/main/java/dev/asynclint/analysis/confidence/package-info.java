/** How the guesses of a path decide the level of its finding. */
@NullMarked
package dev.asynclint.analysis.confidence;

import org.jspecify.annotations.NullMarked;
