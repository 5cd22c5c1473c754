package offsetlab;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.streaming.Checkpoint;
import org.apache.spark.streaming.CheckpointReader;
import org.apache.spark.streaming.Time;
import org.apache.spark.streaming.api.java.JavaInputDStream;
import org.apache.spark.streaming.api.java.JavaStreamingContext;
import org.apache.spark.streaming.kafka010.CanCommitOffsets;
import org.apache.spark.streaming.kafka010.ConsumerStrategies;
import org.apache.spark.streaming.kafka010.DirectKafkaInputDStream;
import org.apache.spark.streaming.kafka010.HasOffsetRanges;
import org.apache.spark.streaming.kafka010.KafkaUtils;
import org.apache.spark.streaming.kafka010.LocationStrategies;
import org.apache.spark.streaming.kafka010.OffsetRange;
import scala.Tuple4;

/** The five consumers on Spark's direct stream. They differ in what follows the output. */
@SuppressWarnings("deprecation") // DStreams are, and they are the subject
final class DirectStream {
  private DirectStream() {}

  static void define(JavaStreamingContext streaming, Settings settings) {
    JavaInputDStream<ConsumerRecord<byte[], byte[]>> stream =
        KafkaUtils.createDirectStream(
            streaming,
            LocationStrategies.PreferConsistent(),
            ConsumerStrategies.<byte[], byte[]>Subscribe(settings.topics(), settings.kafkaParams(), stored(settings.commit())));
    CanCommitOffsets kafka = (CanCommitOffsets) stream.inputDStream();
    stream
        .transform(
            batch -> {
              StreamingJob.planned(batch.count());
              return batch;
            })
        .foreachRDD(batch -> output(batch, settings, kafka));
    if (settings.outputs().contains("print-raw")) {
      stream.print();
    }
  }

  private static Map<TopicPartition, Long> stored(String commit) {
    try {
      return switch (commit) {
        case "store" -> Table.STORE.positions();
        case "atomic" -> Table.SINK.positions();
        default -> Map.of();
      };
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void output(JavaRDD<ConsumerRecord<byte[], byte[]>> batch, Settings settings, CanCommitOffsets kafka)
      throws IOException {
    String commit = settings.commit();
    OffsetRange[] ranges = ((HasOffsetRanges) batch.rdd()).offsetRanges();
    JavaRDD<byte[]> values = batch.map(ConsumerRecord::value);
    List<String> rows = new ArrayList<>();
    Conductor.output(
        batch.count(),
        () -> {
          if (settings.outputs().contains("print")) {
            Sink.print(values);
          } else if (commit.equals("atomic")) {
            rows.addAll(Sink.collect(values));
          } else {
            Sink.write(values);
          }
        });

    Map<TopicPartition, Long> ends = new HashMap<>();
    for (OffsetRange range : ranges) {
      ends.put(range.topicPartition(), range.untilOffset());
    }
    boolean moved = !stored(commit).entrySet().containsAll(ends.entrySet());
    if (commit.equals("async")) {
      kafka.commitAsync(ranges);
    } else if (commit.equals("store") && moved) {
      Conductor.step("commit", () -> Table.STORE.commit(List.of(), ends));
    } else if (commit.equals("atomic") && (moved || !rows.isEmpty())) {
      Conductor.step("commit", () -> commitChecked(rows, ranges, ends));
    }
  }

  private static void commitChecked(List<String> rows, OffsetRange[] ranges, Map<TopicPartition, Long> ends) throws IOException {
    Map<TopicPartition, Long> stored = Table.SINK.positions();
    for (OffsetRange range : ranges) {
      if (stored.getOrDefault(range.topicPartition(), range.fromOffset()) != range.fromOffset()) {
        throw new IOException(range + " does not start at the stored offset");
      }
    }
    Table.SINK.commit(rows, ends);
  }

  /**
   * Reads the checkpoint on the disk as a restart would, and reports where the oldest batch that it
   * would rerun begins.
   */
  static void reportCheckpoint() {
    Checkpoint checkpoint = CheckpointReader.read(Job.checkpointFolder()).get();
    if (!(checkpoint.graph().getInputStreams()[0].checkpointData()
        instanceof DirectKafkaInputDStream<?, ?>.DirectKafkaInputDStreamCheckpointData data)) {
      return;
    }
    Time oldest =
        Arrays.stream(checkpoint.pendingTimes())
            .filter(data.batchForTime()::contains)
            .reduce(checkpoint.checkpointTime(), Time::min);
    if (!data.batchForTime().contains(oldest)) {
      return;
    }
    ObjectNode message = Conductor.message("checkpoint");
    ArrayNode positions = message.putArray("positions");
    for (Tuple4<String, Object, Object, Object> range : data.batchForTime().apply(oldest)) {
      positions.addObject().put("topic", range._1()).put("partition", (int) range._2()).put("offset", (long) range._3());
    }
    Conductor.tell(message);
  }
}
