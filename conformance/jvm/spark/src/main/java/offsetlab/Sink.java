package offsetlab;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;

/** Output. Rows are the ids at the start of the values that arrive, never offsets. */
final class Sink {
  private static final int TOKEN_SIZE = 18;
  private static final byte POISON_MARK = '!';
  private static final int PRINTED = 10;

  private Sink() {}

  /** Has each task append its rows to the sink. A task that fails leaves the rows before that point. */
  static void write(JavaRDD<byte[]> values) {
    values.foreachPartition(Sink::append);
  }

  /** Appends what DStream.print would show. */
  static void print(JavaRDD<byte[]> values) throws IOException {
    append(values.take(PRINTED + 1).stream().limit(PRINTED).iterator());
  }

  private static void append(Iterator<byte[]> values) throws IOException {
    List<String> rows = new ArrayList<>();
    try {
      convert(values, rows, () -> Table.SINK.append(rows));
    } finally {
      Table.SINK.append(rows);
    }
  }

  /** Brings the rows of every task to the driver. */
  static List<String> collect(JavaRDD<byte[]> values) {
    return values
        .mapPartitions(
            partition -> {
              List<String> rows = new ArrayList<>();
              convert(partition, rows, () -> {});
              return rows.iterator();
            })
        .collect();
  }

  /** If a kill is due after some of the rows, runs beforeKill at that point and waits for it. */
  private static void convert(Iterator<byte[]> values, List<String> rows, Conductor.Work beforeKill) throws IOException {
    if (!values.hasNext()) {
      return;
    }
    int killAfter = Conductor.permit(Conductor.message("write")).path("killAfter").asInt(-1);
    while (values.hasNext()) {
      if (rows.size() == killAfter) {
        beforeKill.run();
        Conductor.permit(Conductor.message("during").put("step", "output"));
      }
      byte[] value = values.next();
      if (value[TOKEN_SIZE] == POISON_MARK) {
        throw new IOException("the sink cannot parse a record");
      }
      rows.add(id(value));
    }
  }

  static String id(byte[] value) {
    return new String(value, 0, TOKEN_SIZE, StandardCharsets.US_ASCII);
  }
}
