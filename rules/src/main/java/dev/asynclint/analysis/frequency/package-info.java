/** How often a call runs, judged by what one record leaves for the next. */
@NullMarked
package dev.asynclint.analysis.frequency;

import org.jspecify.annotations.NullMarked;
