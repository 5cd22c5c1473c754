package config

import (
	"slices"
	"strings"

	"github.com/offsetlab/offsetlab/sim/spec"
)

// The catalogue covers Spark 3.1 to 3.5 and the consumers of Kafka 0.8 to 4.1.
// It speaks only for names that no consumer on offer declares.
var catalogue = slices.Concat(
	risky("two copies of a task can both write", is("false"), "spark.speculation"),
	risky("a later batch can finish before an earlier one", is("1"), "spark.streaming.concurrentJobs"),
	risky("executors can be taken away with the blocks that they hold", is("false"),
		"spark.dynamicAllocation.enabled spark.streaming.dynamicAllocation.enabled"),
	risky("it changes how many tasks fit beside a receiver", is("1"), "spark.task.cpus"),
	risky("it replaces the write-ahead log", is("org.apache.spark.streaming.util.FileBasedWriteAheadLog"),
		"spark.streaming.receiver.writeAheadLog.class spark.streaming.driver.writeAheadLog.class"),
	risky("it replaces the clock that starts batches", is("org.apache.spark.util.SystemClock"),
		"spark.streaming.clock"),
	risky("it turns checkpoints on, which the checkpoint key does here", is(), "spark.streaming.checkpoint.directory"),
	risky("offsets are logged after the output, in the background", is("false"), "asyncProgressTrackingEnabled"),
	risky("it chooses which records are read", is(),
		"startingTimestamp startingOffsetsByTimestamp endingOffsets endingTimestamp endingOffsetsByTimestamp"),
	risky("a static member keeps its partitions through a restart", is(), "group.instance.id"),
	risky("the broker assigns partitions, one member at a time", is("classic"), "group.protocol"),
	risky("a member that polls late loses its partitions", atLeast(300_000), "max.poll.interval.ms"),
	risky("the consumer fails when no record comes in time", is("-1"), "consumer.timeout.ms"),
	risky("it moves the offsets out of ZooKeeper", is("zookeeper"), "offsets.storage"),
	risky("it changes when positions are recorded", is("false"), `
		enable.auto.commit auto.commit.enable
		spark.streaming.receiver.writeAheadLog.enable spark.streaming.stopGracefullyOnShutdown`),
	risky("it decides where reading starts", is(), "auto.offset.reset startingOffsets"),
	risky("it decides whether aborted records are read", is("read_uncommitted"), "isolation.level"),
	risky("it decides what happens at missing offsets", is("true"), "failOnDataLoss"),
	risky("it decides what happens at missing offsets", is("false"), "spark.streaming.kafka.allowNonConsecutiveOffsets"),
	risky("it holds records back, so that the job lags", is("0", "false"), `
		maxOffsetsPerTrigger spark.streaming.backpressure.enabled
		spark.streaming.kafka.maxRatePerPartition spark.streaming.receiver.maxRate`),

	// Kafka's consumer.
	irrelevant(`
		allow.auto.create.topics auto.commit.interval.ms auto.include.jmx.reporter bootstrap.servers
		check.crcs client.dns.lookup client.id client.rack config.providers config.providers.*
		connections.max.idle.ms default.api.timeout.ms enable.metrics.push exclude.internal.topics
		fetch.max.bytes fetch.max.wait.ms fetch.min.bytes group.id group.remote.assignor
		heartbeat.interval.ms interceptor.classes key.deserializer key.deserializer.*
		max.partition.fetch.bytes max.poll.records metadata.max.age.ms
		metadata.recovery.rebootstrap.trigger.ms metadata.recovery.strategy metric.reporters
		metrics.num.samples metrics.recording.level metrics.sample.window.ms partition.assignment.strategy
		receive.buffer.bytes reconnect.backoff.max.ms reconnect.backoff.ms request.timeout.ms
		retry.backoff.max.ms retry.backoff.ms security.protocol security.providers send.buffer.bytes
		session.timeout.ms socket.connection.setup.timeout.max.ms socket.connection.setup.timeout.ms
		value.deserializer value.deserializer.* sasl.* ssl.*`),
	// Schema registries, whose settings are given along with the consumer's.
	irrelevant("basic.auth.* schema.registry.* specific.avro.reader"),
	// Kafka 0.8's consumer.
	irrelevant(`
		consumer.id dual.commit.enabled fetch.message.max.bytes fetch.wait.max.ms metadata.broker.list
		num.consumer.fetchers offsets.channel.backoff.ms offsets.channel.socket.timeout.ms
		offsets.commit.max.retries queued.max.message.chunks rebalance.backoff.ms rebalance.max.retries
		refresh.leader.backoff.ms socket.receive.buffer.bytes socket.timeout.ms zookeeper.connect
		zookeeper.connection.timeout.ms zookeeper.session.timeout.ms zookeeper.sync.time.ms`),
	// Structured Streaming's options.
	irrelevant(`
		assign checkpointLocation fetchOffset.numRetries fetchOffset.retryIntervalMs groupIdPrefix
		includeHeaders kafkaConsumer.pollTimeoutMs maxTriggerDelay minOffsetsPerTrigger minPartitions
		startingOffsetsByTimestampStrategy subscribe subscribePattern`),
	// Spark Streaming. This family is closed, so that a misspelling is caught.
	irrelevant(under("spark.streaming.", `
		backpressure.initialRate backpressure.pid.derived backpressure.pid.integral backpressure.pid.minRate
		backpressure.pid.proportional backpressure.rateEstimator blockInterval blockQueueSize
		driver.writeAheadLog.allowBatching driver.writeAheadLog.batchingTimeout
		driver.writeAheadLog.closeFileAfterWrite driver.writeAheadLog.maxFailures
		driver.writeAheadLog.rollingIntervalSecs dynamicAllocation.* fileStream.minRememberDuration
		gracefulStopTimeout kafka.consumer.cache.* kafka.consumer.poll.ms kafka.maxRetries
		kafka.minRatePerPartition minRememberDuration receiver.blockStoreTimeout
		receiver.writeAheadLog.closeFileAfterWrite receiver.writeAheadLog.maxFailures
		receiver.writeAheadLog.rollingIntervalSecs receiverRestartDelay sessionByKey.deltaChainThreshold
		stopSparkContextByDefault ui.retainedBatches unpersist`)),
	// The rest of Spark.
	irrelevant(under("spark.", `
		acls.* admin.* app.* archives authenticate authenticate.* barrier.* blacklist.* block.* blockManager.*
		broadcast.* buffer.* checkpoint.* cleaner.* cores.max databricks.* decommission.* default.parallelism
		deploy.* driver.* dynamicAllocation.* eventLog.* excludeOnFailure.* executor.* executorEnv.*
		extraListeners files files.* hadoop.* hadoopRDD.* history.* hive.* io.* jars jars.*
		kafka.clusters.* kafka.consumer.cache.* kafka.consumer.fetchedData.* kafka.producer.cache.*
		kerberos.* kryo.* kryoserializer.* kubernetes.* local.dir locality.* log.* logConf master memory.*
		mesos.* metrics.* modify.* network.* plugins port.maxRetries pyspark.* python.* r.* rdd.* redaction.*
		reducer.* resources.* rpc.* scheduler.* security.* serializer serializer.* shuffle.* speculation.*
		sql.* ssl.* stage.* standalone.* storage.* submit.* task.* ui.* unsafe.* user.* worker.* yarn.*
		appStateStore.* dead.worker.persistence diskStore.* master.* sparkr.* taskMetrics.*`)),
)

func risky(risk string, harmless func(string) bool, names string) []realSetting {
	var settings []realSetting
	for name := range strings.FieldsSeq(names) {
		settings = append(settings, realSetting{name, risk, harmless})
	}
	return settings
}

func irrelevant(names string) []realSetting { return risky("", nil, names) }

func under(prefix, names string) string {
	return prefix + strings.Join(strings.Fields(names), " "+prefix)
}

// is accepts the given values, and the empty one.
func is(values ...string) func(string) bool {
	return func(text string) bool {
		return text == "" || slices.ContainsFunc(values, func(v string) bool { return strings.EqualFold(v, text) })
	}
}

func atLeast(least int64) func(string) bool {
	return func(text string) bool {
		n, err := spec.ParseInt(text)
		return text == "" || err == nil && n >= least
	}
}
