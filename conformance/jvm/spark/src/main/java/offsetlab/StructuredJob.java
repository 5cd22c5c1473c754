package offsetlab;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.TimeoutException;
import org.apache.spark.SparkContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.streaming.FileSystemBasedCheckpointFileManager;
import org.apache.spark.sql.execution.streaming.sources.ForeachBatchSink;
import org.apache.spark.sql.streaming.OutputMode;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.streaming.StreamingQueryException;
import org.apache.spark.sql.streaming.Trigger;
import scala.Option;
import scala.collection.immutable.HashMap;
import scala.runtime.BoxedUnit;

/** Structured Streaming from Kafka into foreachBatch. */
final class StructuredJob {
  private StructuredJob() {}

  /** Returns after a stop, and throws when the query fails. */
  static void run(SparkContext spark, Settings settings) throws StreamingQueryException, TimeoutException {
    SparkSession session = new SparkSession(spark);
    session.conf().set("spark.sql.streaming.checkpointFileManagerClass", FileSystemBasedCheckpointFileManager.class.getName());
    Dataset<Row> values =
        session
            .readStream()
            .format("kafka")
            .option("kafka.bootstrap.servers", settings.brokers())
            .option("subscribe", String.join(",", settings.topics()))
            .options(settings.options())
            .load()
            .select("value");

    // What writeStream().foreachBatch(...).start() calls, which has no way to pass a clock.
    StreamingQuery query =
        session
            .streams()
            .startQuery(
                Option.empty(),
                Option.apply(Job.checkpointFolder()),
                values,
                new HashMap<>(),
                new ForeachBatchSink<Row>((batch, id) -> output(batch), values.exprEnc()),
                OutputMode.Append(),
                false,
                true,
                Trigger.ProcessingTime(settings.intervalMillis()),
                new ScenarioClock(),
                Option.empty(),
                Option.empty());
    Conductor.tell(Conductor.message("started"));
    while (!Conductor.stopRequest().isDone()) {
      query.awaitTermination(50);
    }
    query.stop();
  }

  private static BoxedUnit output(Dataset<Row> batch) {
    JavaRDD<byte[]> values = batch.javaRDD().map(row -> row.getAs(0));
    try {
      Conductor.output(values.count(), () -> Sink.write(values));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return BoxedUnit.UNIT;
  }
}
