package dev.asynclint.runtime.oracle;

import dev.asynclint.runtime.OperatorSettings.Mode;
import org.apache.flink.streaming.api.functions.async.AsyncRetryStrategy;

/** An operator under comparison. It reports to the {@link World}, and throws where the run ends. */
interface Subject extends AutoCloseable {
  /** Makes an operator, for the start and for each restore. */
  interface Factory {
    Subject create(
        World world, Mode mode, int capacity, long timeout, AsyncRetryStrategy<String> retries)
        throws Exception;
  }

  /** Opens the operator, from a snapshot of its own kind or from null. */
  void open(Object snapshot) throws Exception;

  void record(int record, long timestamp) throws Exception;

  void watermark(long timestamp) throws Exception;

  void waitFor(int millis) throws Exception;

  Object snapshot() throws Exception;

  void endInput() throws Exception;

  /** Whether the job has failed, although no call has thrown yet. */
  boolean hasFailed();

  /** The exception that failed the job; null for a hang. */
  Throwable rootCause(Exception thrown);

  @Override
  void close();
}
