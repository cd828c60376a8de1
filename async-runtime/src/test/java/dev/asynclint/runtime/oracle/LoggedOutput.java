package dev.asynclint.runtime.oracle;

import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/** Logs what Flink's operator emits, as it happens. */
final class LoggedOutput extends DiscardedOutput<String> {
  private final World world;

  LoggedOutput(World world) {
    this.world = world;
  }

  @Override
  public void collect(StreamRecord<String> record) {
    world.note("emit " + record.getValue() + " at " + record.getTimestamp());
  }

  @Override
  public void emitWatermark(Watermark watermark) {
    world.note("watermark " + watermark.getTimestamp());
  }
}
