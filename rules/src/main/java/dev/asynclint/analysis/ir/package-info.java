/** Each body, lowered once to blocks of instructions. */
@NullMarked
package dev.asynclint.analysis.ir;

import org.jspecify.annotations.NullMarked;
