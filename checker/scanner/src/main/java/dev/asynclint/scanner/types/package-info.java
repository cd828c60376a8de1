/** Types with their generics, as far as declarations tell them: enough to type a chain of calls. */
package dev.asynclint.scanner.types;
