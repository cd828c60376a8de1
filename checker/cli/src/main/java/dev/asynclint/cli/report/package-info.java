/** The report formats. Each gives the same bytes for the same sources. */
package dev.asynclint.cli.report;
