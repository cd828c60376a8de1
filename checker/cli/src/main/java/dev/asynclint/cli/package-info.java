/** The command line, and the check that it shares with the Maven goal. */
package dev.asynclint.cli;
