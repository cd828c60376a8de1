/** Translates JavaParser's trees to the model, typing expressions from declarations alone. */
package dev.asynclint.scanner.source;
