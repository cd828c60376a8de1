package shop;

import java.util.Collections;
import java.util.concurrent.TimeoutException;
import org.apache.flink.streaming.api.functions.async.ResultFuture;
import org.apache.flink.streaming.api.functions.async.RichAsyncFunction;

public class PriceLookup extends RichAsyncFunction<String, Long> {
  private static final long serialVersionUID = 1L;

  private final PriceDao prices = new PriceDao();

  @Override
  public void asyncInvoke(String sku, ResultFuture<Long> result) throws Exception {
    long cents = prices.find(sku);
    result.complete(Collections.singleton(cents));
  }

  @Override
  public void timeout(String sku, ResultFuture<Long> result) {
    result.completeExceptionally(new TimeoutException("No price for " + sku));
  }
}
