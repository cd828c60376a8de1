/** What may block, on which thread, and by which chain of calls. */
package dev.asynclint.analysis.blocking;
