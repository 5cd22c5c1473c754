package offsetlab;

import java.io.Serializable;
import java.util.List;
import java.util.Map;

/**
 * What one consumer is, as the Go side derives it from a scenario.
 *
 * @param source {@code direct}, {@code receiver} or {@code structured}
 * @param commit what a direct stream does after output: {@code none}, {@code async}, {@code store} or {@code atomic}
 * @param checkpoint {@code off}, {@code write} or {@code recover}
 * @param outputs of a direct stream: {@code write} or {@code print}, then perhaps {@code print-raw}
 * @param kafka the Kafka consumer's settings
 * @param options the options of a structured source
 */
record Settings(
    String source,
    String commit,
    String checkpoint,
    List<String> outputs,
    boolean continueOnFailure,
    long intervalMillis,
    String master,
    String brokers,
    List<String> topics,
    Map<String, String> spark,
    Map<String, String> kafka,
    Map<String, String> options)
    implements Serializable {

  Map<String, Object> kafkaParams() {
    Map<String, Object> params = LocalSpark.kafkaParams(brokers);
    params.putAll(kafka);
    return params;
  }
}
