/** Finds the async functions of a program, their entry points, and where jobs wire them in. */
package dev.asynclint.analysis.function;
