package offsetlab;

import java.nio.file.Path;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;

/**
 * One life of a consumer on real Spark. Its argument is its {@link Settings} in JSON, and its working
 * directory holds everything that outlives it.
 */
public final class Job {
  static final String CHECKPOINT_FOLDER = "checkpoint";

  private Job() {}

  public static void main(String[] args) {
    Conductor.connect();
    try {
      Settings settings = Conductor.JSON.readValue(args[0], Settings.class);
      SparkConf conf =
          LocalSpark.conf(settings.master())
              .set("spark.streaming.clock", ScenarioClock.class.getName())
              .set("spark.hadoop.fs.file.impl", WatchedFileSystem.class.getName());
      settings.spark().forEach(conf::set);
      SparkContext spark = SparkContext.getOrCreate(conf);
      Conductor.ask(Conductor.message("ready").put("text", spark.version()));
      if (settings.source().equals("structured")) {
        StructuredJob.run(spark, settings);
      } else {
        StreamingJob.run(spark, settings);
      }
      Conductor.tell(Conductor.message("stopped"));
      System.exit(0);
    } catch (Exception e) {
      e.printStackTrace();
      Conductor.tell(Conductor.message("failed").put("text", rootCause(e).toString()));
      System.exit(1);
    }
  }

  static String checkpointFolder() {
    return Path.of(CHECKPOINT_FOLDER).toAbsolutePath().toString();
  }

  private static Throwable rootCause(Throwable e) {
    return e.getCause() == null ? e : rootCause(e.getCause());
  }
}
