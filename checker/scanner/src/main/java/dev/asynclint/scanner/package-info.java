/** Runs the rules on bare sources: no build, no class path, no network, and nothing is executed. */
package dev.asynclint.scanner;
