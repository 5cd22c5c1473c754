package offsetlab;

import java.util.concurrent.TimeUnit;
import org.apache.spark.util.Clock;

/**
 * Spark's streaming clock, set by the conductor. It never runs faster than the wall clock, and stands
 * still while the job works, so a busy machine slows a run and changes nothing in it.
 */
public final class ScenarioClock implements Clock {
  /** Spark creates its clock by name. */
  public ScenarioClock() {}

  @Override
  public long getTimeMillis() {
    return Conductor.now();
  }

  @Override
  public long nanoTime() {
    return TimeUnit.MILLISECONDS.toNanos(getTimeMillis());
  }

  @Override
  public long waitTillTime(long time) {
    try {
      Conductor.ask(Conductor.message("tick").put("time", time));
    } catch (InterruptedException e) {
      ScenarioClock.<RuntimeException>rethrow(e);
    }
    return getTimeMillis();
  }

  /** Spark stops a timer by interrupting its wait, an exception that Scala does not declare. */
  @SuppressWarnings("unchecked")
  private static <T extends Exception> void rethrow(Exception e) throws T {
    throw (T) e;
  }
}
