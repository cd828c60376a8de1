/** What a host needs: give the {@link Linter} a program and a rule, and show the findings. */
package dev.asynclint;
