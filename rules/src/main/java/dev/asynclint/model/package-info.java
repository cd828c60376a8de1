/**
 * The program as the analyses see it. A front end translates into this model and does nothing else.
 *
 * <p>Types, methods, fields, variables, calls and closures are compared by identity: a front end
 * makes one object for each.
 */
package dev.asynclint.model;
