package offsetlab;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;

/**
 * A file that stands in for a database or ZooKeeper. Each line is a row, which is a record's id, or a
 * position, which is "topic partition offset" and replaces any earlier one for that partition.
 */
enum Table {
  SINK("sink"),
  STORE("store"),
  ZOOKEEPER("zookeeper");

  private final Path file;

  Table(String name) {
    file = Path.of(name);
  }

  /** Adds rows outside any transaction. */
  synchronized void append(List<String> rows) throws IOException {
    Files.write(file, rows, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
  }

  /** Adds rows and moves positions, all or nothing. */
  synchronized void commit(List<String> rows, Map<TopicPartition, Long> positions) throws IOException {
    List<String> lines = new ArrayList<>(lines());
    lines.addAll(rows);
    positions.forEach((p, offset) -> lines.add(p.topic() + " " + p.partition() + " " + offset));
    Files.move(Files.write(Path.of(file + ".new"), lines), file, StandardCopyOption.ATOMIC_MOVE);
  }

  synchronized Map<TopicPartition, Long> positions() throws IOException {
    Map<TopicPartition, Long> positions = new HashMap<>();
    for (String line : lines()) {
      String[] fields = line.split(" ");
      if (fields.length == 3) {
        positions.put(new TopicPartition(fields[0], Integer.parseInt(fields[1])), Long.parseLong(fields[2]));
      }
    }
    return positions;
  }

  private List<String> lines() throws IOException {
    return Files.exists(file) ? Files.readAllLines(file) : List.of();
  }
}
