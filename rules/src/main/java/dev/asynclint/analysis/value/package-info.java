/**
 * Two of the foundations, which need each other: where a value came from ({@link Values}), and what
 * code a call runs ({@link Callees}).
 */
package dev.asynclint.analysis.value;
