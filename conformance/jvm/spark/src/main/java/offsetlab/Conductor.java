package offsetlab;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The line to the Go process that conducts the run: one JSON object a line, on standard output and
 * input. The job announces each step and waits for the answer, which is how a kill lands on an exact
 * step. The messages are described in internal/spark/message.go.
 */
final class Conductor {
  static final ObjectMapper JSON = new ObjectMapper();

  private static final PrintStream OUT = System.out;
  private static final AtomicLong IDS = new AtomicLong();
  private static final Map<Long, CompletableFuture<JsonNode>> WAITING = new ConcurrentHashMap<>();
  private static final CompletableFuture<Void> STOP = new CompletableFuture<>();
  private static volatile long now;

  private Conductor() {}

  /** Takes over standard input and output. When input ends, so does the process. */
  static void connect() {
    System.setOut(System.err);
    Thread listener = new Thread(Conductor::listen, "conductor");
    listener.setDaemon(true);
    listener.start();
  }

  private static void listen() {
    try (BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8))) {
      for (String line = in.readLine(); line != null; line = in.readLine()) {
        JsonNode answer = JSON.readTree(line);
        now = answer.path("now").asLong();
        if (answer.path("stop").asBoolean()) {
          STOP.complete(null);
        } else {
          WAITING.remove(answer.path("id").asLong()).complete(answer);
        }
      }
    } catch (IOException e) {
      e.printStackTrace();
    } finally {
      Runtime.getRuntime().halt(1);
    }
  }

  /** The scenario's time in milliseconds, as of the last answer. */
  static long now() {
    return now;
  }

  /** Completes when the job is to stop gracefully. */
  static CompletableFuture<Void> stopRequest() {
    return STOP;
  }

  static ObjectNode message(String kind) {
    return JSON.createObjectNode().put("kind", kind);
  }

  static void tell(ObjectNode message) {
    OUT.println(message);
  }

  static JsonNode ask(ObjectNode message) throws InterruptedException {
    long id = IDS.incrementAndGet();
    CompletableFuture<JsonNode> answer = new CompletableFuture<>();
    WAITING.put(id, answer);
    tell(message.put("id", id));
    try {
      return answer.get();
    } catch (ExecutionException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Asks to go on, and throws if a fault says that the operation fails. */
  static JsonNode permit(ObjectNode message) throws IOException {
    try {
      JsonNode answer = ask(message);
      if (answer.path("fail").asBoolean()) {
        throw new IOException("injected error");
      }
      return answer;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException(e);
    }
  }

  /** Some of the job's work. */
  interface Work {
    void run() throws IOException;
  }

  /** Runs work as a step that faults can come before or after. */
  static void step(String name, Work work) throws IOException {
    permit(message("before").put("step", name));
    work.run();
    permit(message("after").put("step", name));
  }

  /** Runs the output of a batch, which is a step only if the batch has records. */
  static void output(long records, Work work) throws IOException {
    permit(message("batch").put("records", records));
    if (records > 0) {
      step("output", work);
    }
  }
}
