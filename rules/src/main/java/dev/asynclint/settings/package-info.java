/** Reads files that users write, and names their mistakes. */
package dev.asynclint.settings;
