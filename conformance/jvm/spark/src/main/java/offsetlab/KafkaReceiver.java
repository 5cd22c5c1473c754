package offsetlab;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkEnv;
import org.apache.spark.storage.StorageLevel;
import org.apache.spark.storage.StreamBlockId;
import org.apache.spark.streaming.receiver.BlockGenerator;
import org.apache.spark.streaming.receiver.BlockGeneratorListener;
import org.apache.spark.streaming.receiver.Receiver;
import scala.collection.mutable.ArrayBuffer;
import scala.jdk.javaapi.CollectionConverters;

/**
 * Stands in for the two receivers of the 0-8 connector, which Spark 3 dropped. Making blocks, storing
 * them, the write-ahead log and recovery are Spark's. When positions are written is this class's:
 *
 * <ul>
 *   <li>without the log, on a timer and at a stop, one past the last record received;
 *   <li>with it, after each stored block, that block's last offset.
 * </ul>
 */
final class KafkaReceiver extends Receiver<byte[]> {
  private static final long serialVersionUID = 1;

  private final Settings settings;
  private transient Reader reader;

  KafkaReceiver(Settings settings) {
    super(StorageLevel.MEMORY_AND_DISK_SER());
    this.settings = settings;
  }

  @Override
  public void onStart() {
    reader = new Reader(SparkEnv.get().conf());
    reader.start();
  }

  @Override
  public void onStop() {
    reader.finish();
  }

  private final class Reader extends Thread implements BlockGeneratorListener {
    private final boolean logged;
    private final long blockInterval;
    private final BlockGenerator blocks = supervisor().createBlockGenerator(this);
    private final KafkaConsumer<byte[], byte[]> kafka;
    /** The last offsets handed to the block generator. One block is in the making at a time. */
    private final Map<TopicPartition, Long> received = new HashMap<>();
    private final Semaphore pushed = new Semaphore(0);
    private volatile boolean zooKeeperClosed;

    Reader(SparkConf conf) {
      logged = conf.getBoolean("spark.streaming.receiver.writeAheadLog.enable", false);
      blockInterval = conf.getTimeAsMs("spark.streaming.blockInterval", "200ms");
      Map<String, Object> params = LocalSpark.kafkaParams(settings.brokers());
      params.put("auto.offset.reset", settings.kafka().get("auto.offset.reset"));
      kafka = new KafkaConsumer<>(params);
    }

    @Override
    public void run() {
      long commitInterval = Long.parseLong(settings.kafka().get("auto.commit.interval.ms"));
      try {
        blocks.start();
        seekToStored();
        for (long committed = Conductor.now(); ; ) {
          Conductor.ask(Conductor.message("sleep").put("time", (Conductor.now() / blockInterval + 1) * blockInterval));
          if (receive()) {
            pushed.acquire();
          }
          if (!logged && Conductor.now() - committed >= commitInterval) {
            committed = Conductor.now();
            commit(1);
          }
        }
      } catch (InterruptedException e) {
        // finish takes over.
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    /** Closes ZooKeeper, then flushes what has arrived since the last block. */
    void finish() {
      try {
        interrupt();
        join();
        zooKeeperClosed = true;
        receive();
        if (!logged) {
          commit(1);
        }
        kafka.close();
        blocks.stop();
      } catch (IOException | InterruptedException e) {
        throw new IllegalStateException(e);
      }
    }

    private void seekToStored() throws IOException {
      List<TopicPartition> partitions = new ArrayList<>();
      for (String topic : settings.topics()) {
        kafka.partitionsFor(topic).forEach(p -> partitions.add(new TopicPartition(topic, p.partition())));
      }
      kafka.assign(partitions);
      Table.ZOOKEEPER.positions().forEach(kafka::seek);
      partitions.forEach(kafka::position); // applies the reset policy now
    }

    /** Hands over everything up to the log end at once, and reports whether there was anything. */
    private boolean receive() {
      List<Object> values = new ArrayList<>();
      Map<TopicPartition, Long> ends = kafka.endOffsets(kafka.assignment());
      while (ends.keySet().stream().anyMatch(p -> kafka.position(p) < ends.get(p))) {
        for (var record : kafka.poll(Duration.ofMillis(100))) {
          values.add(record.value());
          received.put(new TopicPartition(record.topic(), record.partition()), record.offset());
        }
      }
      if (!values.isEmpty()) {
        blocks.addMultipleDataWithCallback(CollectionConverters.asScala(values.iterator()), null);
      }
      return !values.isEmpty();
    }

    private void commit(int past) throws IOException {
      Map<TopicPartition, Long> positions = new HashMap<>(received);
      positions.replaceAll((partition, last) -> last + past);
      if (!Table.ZOOKEEPER.positions().entrySet().containsAll(positions.entrySet())) {
        Conductor.step("commit", () -> Table.ZOOKEEPER.commit(List.of(), positions));
      }
    }

    @Override
    @SuppressWarnings("unchecked") // the generator returns what it was given
    public void onPushBlock(StreamBlockId id, ArrayBuffer<?> values) {
      try {
        Conductor.step("block", () -> store((ArrayBuffer<byte[]>) values));
        if (logged && !zooKeeperClosed) {
          commit(0);
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      pushed.release();
    }

    @Override
    public void onAddData(Object data, Object metadata) {}

    @Override
    public void onGenerateBlock(StreamBlockId id) {}

    @Override
    public void onError(String message, Throwable error) {
      reportError(message, error);
    }
  }
}
