/** Translates javac's attributed trees and symbols to the model, each method on demand. */
package dev.asynclint.errorprone.javac;
