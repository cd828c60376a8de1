/**
 * The third foundation: one walk along every path of a body, with exceptions, that leaves out paths
 * whose conditions contradict each other.
 */
package dev.asynclint.analysis.flow;
