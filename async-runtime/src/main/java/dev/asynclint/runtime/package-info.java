/**
 * A reference operator that runs Flink's async functions as Flink 2.3 does, without a cluster.
 *
 * <p>No public type here or below is a Java record, since code that is compiled for Java 8 or 11
 * cannot use one.
 */
package dev.asynclint.runtime;
