/** What the checks share: one analysis of the compilation, levels, and reporting. */
package dev.asynclint.errorprone;
