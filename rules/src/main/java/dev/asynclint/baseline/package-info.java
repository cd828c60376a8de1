/** The findings that a project has accepted, for every host. */
package dev.asynclint.baseline;
