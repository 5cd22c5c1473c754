package receiver

import (
	"math"
	"time"

	"github.com/offsetlab/offsetlab/internal/microbatch"
	"github.com/offsetlab/offsetlab/receiver/wal"
	"github.com/offsetlab/offsetlab/sim/config"
)

const (
	maxReceivers = 1000
	maxAttempts  = 1000
)

var (
	receivers = config.Int(config.Key{Name: "receivers", Default: "1",
		About: "number of receivers, which share the partitions"}, 1, maxReceivers)
	restartDelay = config.Duration(config.Key{Name: "spark.streaming.receiverRestartDelay", Default: "2000",
		About: "pause before a receiver that failed starts again"}, time.Millisecond, time.Millisecond)
	maxRate = config.Int(config.Key{Name: "spark.streaming.receiver.maxRate",
		About: "records a second for each receiver; unset or 0, no limit"}, 0, math.MaxInt)
	blockInterval = config.Duration(config.Key{Name: "spark.streaming.blockInterval", Default: "200ms",
		About: "time between blocks"}, time.Millisecond, time.Millisecond)
	blockQueueSize = config.Int(config.Key{Name: "spark.streaming.blockQueueSize", Default: "10",
		About: "blocks that can wait to be stored"}, 1, math.MaxInt)
	storeTimeout = config.Duration(config.Key{Name: "spark.streaming.receiver.blockStoreTimeout", Default: "30",
		About: "a slower write of a block to the WAL counts as failed"}, time.Second, time.Millisecond)

	walEnable = config.Bool(config.Key{Name: "spark.streaming.receiver.writeAheadLog.enable", Default: "false",
		About: "log each block, and only then write its offsets to ZooKeeper"})
	walSync = config.Choice(config.Key{Name: "wal.sync", Default: string(wal.Always),
		About: "when both logs reach the disk: `always`, `on-close` (as on S3) or `never` synced"},
		string(wal.Always), string(wal.OnClose), string(wal.Never))
	dataLogKeys   = newLogKeys("receiver", "the WAL")
	blockLogKeys  = newLogKeys("driver", "the driver's block log")
	allowBatching = config.Bool(config.Key{Name: "spark.streaming.driver.writeAheadLog.allowBatching", Default: "true",
		About: "the driver groups writes to its block log, and refuses them once a stop has closed it"})
	batchingTimeout = config.Duration(config.Key{Name: "spark.streaming.driver.writeAheadLog.batchingTimeout", Default: "5000",
		About: "longest wait for a grouped write"}, time.Millisecond, time.Millisecond)

	autoCommit = config.Bool(config.Key{Name: "auto.commit.enable", Default: "true",
		About: "write offsets to ZooKeeper on a timer; the WAL forces it off"})
	commitInterval = config.Duration(config.Key{Name: "auto.commit.interval.ms", Default: "60000",
		About: "time between those writes"}, time.Millisecond, time.Millisecond)
	sessionTimeout = config.Duration(config.Key{Name: "zookeeper.session.timeout.ms", Default: "6000",
		About: "how long a dead receiver keeps its partitions"}, time.Millisecond, 0)
	rebalanceAttempts = config.Int(config.Key{Name: "rebalance.max.retries", Default: "4",
		About: "attempts to claim partitions before a receiver fails"}, 1, maxAttempts)
	rebalanceBackoff = config.Duration(config.Key{Name: "rebalance.backoff.ms", Default: "2000",
		About: "pause after each failed attempt"}, time.Millisecond, 0)
)

// logKeys are the settings that Spark has once for each of the two logs.
type logKeys struct {
	rolling         config.Typed[time.Duration]
	attempts        config.Typed[int]
	closeAfterWrite config.Typed[bool]
}

func newLogKeys(owner, log string) logKeys {
	prefix := "spark.streaming." + owner + ".writeAheadLog."
	return logKeys{
		config.Duration(config.Key{Name: prefix + "rollingIntervalSecs", Default: "60",
			About: "time between files of " + log}, time.Second, time.Millisecond),
		config.Int(config.Key{Name: prefix + "maxFailures", Default: "3",
			About: "attempts per write to " + log}, 1, maxAttempts),
		config.Bool(config.Key{Name: prefix + "closeFileAfterWrite", Default: "false",
			About: "close the file after each write to " + log}),
	}
}

func (k logKeys) options(s *config.Settings) wal.Options {
	return wal.Options{Sync: wal.Sync(walSync.Get(s)), Rolling: k.rolling.Get(s),
		Attempts: k.attempts.Get(s), CloseAfterWrite: k.closeAfterWrite.Get(s)}
}

func keys() []config.Key {
	list := append(microbatch.StreamKeys(), receivers.Key, restartDelay.Key, maxRate.Key, blockInterval.Key,
		blockQueueSize.Key, storeTimeout.Key, walEnable.Key, walSync.Key, allowBatching.Key, batchingTimeout.Key,
		microbatch.OffsetReset.Key, autoCommit.Key, commitInterval.Key, sessionTimeout.Key, rebalanceAttempts.Key, rebalanceBackoff.Key)
	for _, k := range []logKeys{dataLogKeys, blockLogKeys} {
		list = append(list, k.rolling.Key, k.attempts.Key, k.closeAfterWrite.Key)
	}
	return list
}

// settings holds the values of keys.
type settings struct {
	microbatch.StreamConfig

	receivers      int
	restartDelay   time.Duration
	maxRate        int64
	blockInterval  time.Duration
	blockQueueSize int
	storeTimeout   time.Duration

	wal               bool
	dataLog, blockLog wal.Options
	batching          bool
	batchingTimeout   time.Duration

	reset             string // history.FromEarliest, history.FromLatest or, for `none`, empty
	autoCommit        bool
	commitInterval    time.Duration
	sessionTimeout    time.Duration
	rebalanceAttempts int
	rebalanceBackoff  time.Duration
}

func readSettings(s *config.Settings) (*settings, error) {
	stream, err := microbatch.ReadStreamConfig(s)
	if err != nil {
		return nil, err
	}
	c := &settings{
		StreamConfig:      stream,
		receivers:         receivers.Get(s),
		restartDelay:      restartDelay.Get(s),
		maxRate:           int64(maxRate.Get(s)),
		blockInterval:     blockInterval.Get(s),
		blockQueueSize:    blockQueueSize.Get(s),
		storeTimeout:      storeTimeout.Get(s),
		wal:               walEnable.Get(s),
		dataLog:           dataLogKeys.options(s),
		blockLog:          blockLogKeys.options(s),
		batching:          allowBatching.Get(s),
		batchingTimeout:   batchingTimeout.Get(s),
		reset:             microbatch.OffsetReset.Get(s),
		autoCommit:        autoCommit.Get(s) && !walEnable.Get(s),
		commitInterval:    commitInterval.Get(s),
		sessionTimeout:    sessionTimeout.Get(s),
		rebalanceAttempts: rebalanceAttempts.Get(s),
		rebalanceBackoff:  rebalanceBackoff.Get(s),
	}
	if c.wal && !c.hasBlockLog() {
		blamed := "checkpoint"
		if s.Source(blamed) == config.DefaultSource {
			blamed = walEnable.Name
		}
		return nil, s.Errorf(blamed, "the write-ahead log needs a checkpoint directory; set checkpoint to %s or %s",
			microbatch.CheckpointRecover, microbatch.CheckpointWrite)
	}
	return c, nil
}

// hasBlockLog is true whenever there is a checkpoint directory, with or without the WAL.
func (c *settings) hasBlockLog() bool { return c.Checkpoint != microbatch.CheckpointOff }

// recoversBlocks reports whether a restart that finds a checkpoint reads the WAL.
func (c *settings) recoversBlocks() bool {
	return c.wal && c.Checkpoint == microbatch.CheckpointRecover
}
