package shop;

import java.util.concurrent.TimeUnit;
import org.apache.flink.streaming.api.datastream.AsyncDataStream;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

public final class PriceJob {
  private PriceJob() {}

  public static void main(String[] args) throws Exception {
    StreamExecutionEnvironment flink = StreamExecutionEnvironment.getExecutionEnvironment();
    DataStream<String> skus = flink.fromData("tea", "milk");
    AsyncDataStream.unorderedWait(skus, new PriceLookup(), 5, TimeUnit.SECONDS).print();
    flink.execute("prices");
  }
}
