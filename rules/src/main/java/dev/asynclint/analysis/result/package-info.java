/** Follows the result along every path: where it is completed, left open, or loses a failure. */
package dev.asynclint.analysis.result;
