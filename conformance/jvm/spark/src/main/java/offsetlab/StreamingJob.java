package offsetlab;

import java.io.IOException;
import java.util.Arrays;
import org.apache.spark.SparkContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.streaming.Durations;
import org.apache.spark.streaming.api.java.JavaStreamingContext;
import org.apache.spark.streaming.scheduler.StreamingListener;
import org.apache.spark.streaming.scheduler.StreamingListenerBatchCompleted;

/** The driver of a DStream job, direct or with a receiver. */
@SuppressWarnings("deprecation") // DStreams are, and they are the subject
final class StreamingJob {
  private StreamingJob() {}

  /** Returns after a graceful stop, and throws when a failed batch is to end the driver. */
  static void run(SparkContext spark, Settings settings) throws InterruptedException {
    JavaStreamingContext streaming;
    if (settings.checkpoint().equals("recover")) {
      streaming = JavaStreamingContext.getOrCreate(Job.checkpointFolder(), () -> create(spark, settings), spark.hadoopConfiguration());
    } else {
      streaming = create(spark, settings);
    }
    streaming.ssc().addStreamingListener(new Completions());
    streaming.start();
    Conductor.tell(Conductor.message("started"));

    if (settings.continueOnFailure()) {
      Conductor.stopRequest().join();
    }
    while (!Conductor.stopRequest().isDone()) {
      streaming.awaitTerminationOrTimeout(50);
    }
    stopGracefully(streaming);
  }

  private static JavaStreamingContext create(SparkContext spark, Settings settings) {
    JavaStreamingContext streaming =
        new JavaStreamingContext(new JavaSparkContext(spark), Durations.milliseconds(settings.intervalMillis()));
    if (!settings.checkpoint().equals("off")) {
      streaming.checkpoint(Job.checkpointFolder());
    }
    if (settings.source().equals("direct")) {
      DirectStream.define(streaming, settings);
    } else {
      streaming
          .receiverStream(new KafkaReceiver(settings))
          .transform(
              blocks -> {
                planned(blocks.getNumPartitions());
                return blocks;
              })
          .foreachRDD(blocks -> Conductor.output(blocks.count(), () -> Sink.write(blocks)));
    }
    return streaming;
  }

  /** Announces that a tick's input is fixed. The batch is empty if size is 0. */
  static void planned(long size) throws IOException {
    if (size > 0) {
      Conductor.permit(Conductor.message("after").put("step", "plan"));
    }
    Conductor.tell(Conductor.message("planned"));
  }

  /** Announces the stop once it waits for ticks, so that none can slip in before it takes effect. */
  private static void stopGracefully(JavaStreamingContext streaming) throws InterruptedException {
    Thread stop = new Thread(() -> streaming.stop(true, true), "graceful-stop");
    stop.start();
    while (stop.isAlive() && !waitsForTicks(stop)) {
      stop.join(10);
    }
    Conductor.tell(Conductor.message("stopping"));
    stop.join();
  }

  private static boolean waitsForTicks(Thread stop) {
    return Arrays.stream(stop.getStackTrace()).anyMatch(frame -> frame.getClassName().endsWith(".JobGenerator"))
        && stop.getState() != Thread.State.RUNNABLE
        && stop.getState() != Thread.State.BLOCKED;
  }

  private static final class Completions implements StreamingListener {
    @Override
    public void onBatchCompleted(StreamingListenerBatchCompleted batch) {
      boolean failed = batch.batchInfo().outputOperationInfos().values().exists(job -> job.failureReason().isDefined());
      Conductor.tell(Conductor.message("completed").put("failed", failed));
    }
  }
}
