/** Where the code names and completes the result, which fixes need to know. */
@NullMarked
package dev.asynclint.analysis.result;

import org.jspecify.annotations.NullMarked;
