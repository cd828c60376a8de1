/** The findings that a code base has accepted, so that only new ones fail a check. */
package dev.asynclint.cli.baseline;
