/** A reference operator that runs Flink's async functions as Flink 2.3 does, without a cluster. */
package dev.asynclint.runtime;
