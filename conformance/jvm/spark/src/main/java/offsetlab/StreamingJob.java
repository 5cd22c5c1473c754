package offsetlab;

import java.io.IOException;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.spark.SparkContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.streaming.Durations;
import org.apache.spark.streaming.api.java.JavaStreamingContext;
import org.apache.spark.streaming.rdd.WriteAheadLogBackedBlockRDD;
import org.apache.spark.streaming.scheduler.StreamingListener;
import org.apache.spark.streaming.scheduler.StreamingListenerBatchCompleted;

/** The driver of a DStream job, direct or with a receiver. */
@SuppressWarnings("deprecation") // DStreams are, and they are the subject
final class StreamingJob {
  private static final String SCHEDULER = "org.apache.spark.streaming.scheduler.";

  /** A batch that is planned before the stream has started is a recovered one. */
  private static volatile boolean started;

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
    started = true;
    Conductor.tell(Conductor.message("started"));

    if (settings.continueOnFailure()) {
      Conductor.stopRequest().join();
    }
    try {
      while (!Conductor.stopRequest().isDone()) {
        streaming.awaitTerminationOrTimeout(50);
      }
    } catch (Exception failure) {
      // What the stream's shutdown hook does. Left to the hooks, local mode would stop its executor
      // first, while a cluster's executors go on taking tasks.
      Conductor.tell(Conductor.message("failed"));
      announceStop("JobScheduler"); // waiting for queued batches
      streaming.stop(false, false);
      throw failure;
    }
    announceStop("JobGenerator"); // waiting for ticks
    streaming.stop(true, true);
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
                if (!started && blocks.rdd() instanceof WriteAheadLogBackedBlockRDD) {
                  blocks.map(Sink::id).collect().forEach(id -> Conductor.tell(Conductor.message("recovered").put("text", id)));
                }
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

  /**
   * Announces an orderly stop once it has come to wait in the stop method of the given class of
   * Spark's, so that nothing can slip in before it takes effect.
   */
  private static void announceStop(String waitsIn) {
    Runnable check =
        () -> {
          if (Thread.getAllStackTraces().entrySet().stream().anyMatch(t -> isWaiting(t.getKey()) && stops(t.getValue(), waitsIn))) {
            Conductor.tell(Conductor.message("stopping"));
          } else {
            announceStop(waitsIn);
          }
        };
    CompletableFuture.delayedExecutor(20, TimeUnit.MILLISECONDS, Runnable::run).execute(check);
  }

  private static boolean isWaiting(Thread thread) {
    return thread.getState() == Thread.State.WAITING || thread.getState() == Thread.State.TIMED_WAITING;
  }

  /** Reports whether the innermost part of the streaming scheduler on a stack is that class's stop. */
  private static boolean stops(StackTraceElement[] stack, String className) {
    return Arrays.stream(stack)
        .filter(frame -> frame.getClassName().startsWith(SCHEDULER))
        .limit(1)
        .anyMatch(frame -> frame.getClassName().equals(SCHEDULER + className) && frame.getMethodName().equals("stop"));
  }

  private static final class Completions implements StreamingListener {
    @Override
    public void onBatchCompleted(StreamingListenerBatchCompleted batch) {
      boolean failed = batch.batchInfo().outputOperationInfos().values().exists(job -> job.failureReason().isDefined());
      Conductor.tell(Conductor.message("completed").put("failed", failed));
    }
  }
}
