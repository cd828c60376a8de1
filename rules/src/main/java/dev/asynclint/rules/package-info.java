/** One class for each rule. A rule asks the analyses a question and words the answer. */
package dev.asynclint.rules;
