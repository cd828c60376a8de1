/** Runs the Table API's async functions on the reference operator. */
package dev.asynclint.runtime.table;
