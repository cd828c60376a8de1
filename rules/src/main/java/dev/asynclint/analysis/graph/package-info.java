/** What an entry point runs, on which thread, and how its futures are chained. */
package dev.asynclint.analysis.graph;
