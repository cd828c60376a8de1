/** Finds a project's Java files, indexes their words, and parses the few that matter. */
package dev.asynclint.scanner.files;
