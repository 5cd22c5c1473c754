package offsetlab;

import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.streaming.Durations;
import org.apache.spark.streaming.api.java.JavaStreamingContext;
import org.apache.spark.streaming.kafka010.ConsumerStrategies;
import org.apache.spark.streaming.kafka010.KafkaUtils;
import org.apache.spark.streaming.kafka010.LocationStrategies;

/**
 * Times Spark's direct stream on the records that a topic already holds.
 *
 * <p>Arguments: brokers, topic, rounds. Each round is a new stream whose first batch is the whole
 * topic, and prints the records, their bytes and the nanoseconds that the batch's job took. Starting
 * the JVM, Spark and the stream is not timed. Nothing is committed and no group is joined.
 */
@SuppressWarnings("deprecation") // DStreams are, and they are the subject
public final class Throughput {
  private Throughput() {}

  public static void main(String[] args) throws InterruptedException {
    Thread orphaned = new Thread(Throughput::haltWithParent);
    orphaned.setDaemon(true);
    orphaned.start();

    Map<String, Object> params = LocalSpark.kafkaParams(args[0]);
    params.put("allow.auto.create.topics", false);
    List<TopicPartition> partitions = partitions(params, args[1]);
    params.put("group.id", "offsetlab-throughput");
    params.put("enable.auto.commit", false);
    params.put("auto.offset.reset", "earliest");
    // Larger than Kafka's defaults, as in a job tuned for throughput.
    params.put("max.poll.records", 10_000);
    params.put("receive.buffer.bytes", 4 << 20);

    try (JavaSparkContext spark = new JavaSparkContext(LocalSpark.conf("local[*]"))) {
      System.out.println(spark.version());
      for (int round = Integer.parseInt(args[2]); round > 0; round--) {
        System.out.println(timeFirstBatch(spark, partitions, params));
      }
    }
  }

  private static void haltWithParent() {
    try {
      System.in.transferTo(OutputStream.nullOutputStream());
    } catch (IOException e) {
      e.printStackTrace();
    }
    Runtime.getRuntime().halt(1);
  }

  private static List<TopicPartition> partitions(Map<String, Object> params, String topic) {
    List<TopicPartition> partitions = new ArrayList<>();
    try (KafkaConsumer<byte[], byte[]> consumer = new KafkaConsumer<>(params)) {
      consumer.partitionsFor(topic).forEach(p -> partitions.add(new TopicPartition(topic, p.partition())));
    }
    if (partitions.isEmpty()) {
      throw new IllegalArgumentException("there is no topic " + topic);
    }
    return partitions;
  }

  private static String timeFirstBatch(
      JavaSparkContext spark, List<TopicPartition> partitions, Map<String, Object> params) throws InterruptedException {
    CompletableFuture<String> timing = new CompletableFuture<>();
    JavaStreamingContext streaming = new JavaStreamingContext(spark, Durations.seconds(1));
    KafkaUtils.createDirectStream(
            streaming,
            LocationStrategies.PreferConsistent(),
            ConsumerStrategies.<byte[], byte[]>Assign(partitions, params))
        .foreachRDD(
            batch -> {
              if (!timing.isDone()) {
                timing.complete(time(batch));
              }
            });
    streaming.start();
    while (!timing.isDone()) {
      streaming.awaitTerminationOrTimeout(100); // throws if the job fails
    }
    streaming.stop(false, false);
    return timing.join();
  }

  private static String time(JavaRDD<ConsumerRecord<byte[], byte[]>> batch) {
    long start = System.nanoTime();
    List<long[]> sums = batch.mapPartitions(records -> List.of(touch(records)).iterator()).collect();
    long took = System.nanoTime() - start;
    return sums.stream().mapToLong(s -> s[0]).sum() + " " + sums.stream().mapToLong(s -> s[1]).sum() + " " + took;
  }

  /** Returns the number of records and the bytes in their values. */
  private static long[] touch(Iterator<ConsumerRecord<byte[], byte[]>> records) {
    long count = 0;
    long bytes = 0;
    for (; records.hasNext(); count++) {
      byte[] value = records.next().value();
      bytes += value == null ? 0 : value.length;
    }
    return new long[] {count, bytes};
  }
}
