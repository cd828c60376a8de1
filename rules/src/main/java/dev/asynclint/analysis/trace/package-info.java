/** The calls that lead to a finding. */
@NullMarked
package dev.asynclint.analysis.trace;

import org.jspecify.annotations.NullMarked;
