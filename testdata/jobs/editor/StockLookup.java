import java.util.Collections;
import java.util.concurrent.TimeUnit;
import org.apache.flink.streaming.api.datastream.AsyncDataStream;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.functions.async.AsyncFunction;
import org.apache.flink.streaming.api.functions.async.ResultFuture;

public class StockLookup implements AsyncFunction<String, Long> {
  @Override
  public void asyncInvoke(String count, ResultFuture<Long> result) {
    try {
      result.complete(Collections.singleton(Long.valueOf(count)));
    } catch (NumberFormatException e) {
      System.err.println("Not a count: " + count);
    }
  }

  @Override
  public void timeout(String count, ResultFuture<Long> result) {
    result.completeExceptionally(new IllegalStateException("No answer for " + count));
  }

  static DataStream<Long> stockOf(DataStream<String> counts) {
    return AsyncDataStream.orderedWait(counts, new StockLookup(), 1, TimeUnit.SECONDS);
  }
}
