/** One check for each rule, under the name by which users know it. */
package dev.asynclint.errorprone.checks;
