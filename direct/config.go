package direct

import (
	"encoding/json"
	"errors"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/offsetlab/offsetlab/internal/microbatch"
	"github.com/offsetlab/offsetlab/sim/config"
	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/world"
)

// Values of the `offsets.commit` setting.
const (
	commitNone   = "none"
	commitAsync  = "async"
	commitStore  = "store"
	commitAtomic = "atomic"
)

var (
	startOffsets = config.Custom(config.Key{Name: "start.offsets",
		About: "offsets to start from, such as `{orders: {0: 20}}`; records before them are not owed"}, parseOffsets)
	strategy = config.Choice(config.Key{Name: "strategy", Default: "subscribe",
		About: "`subscribe` joins the group and finds new partitions; `assign` does neither"}, "subscribe", "assign")
	isolation = config.Choice(config.Key{Name: "isolation.level", Default: "read_uncommitted",
		About: "`read_committed` hides aborted and open transactions"}, "read_uncommitted", "read_committed")
	metadataAge = config.Duration(config.Key{Name: "metadata.max.age.ms", Default: "300000",
		About: "how long a new partition can go unnoticed"}, time.Millisecond, 0)
	pollTimeout = config.Duration(config.Key{Name: "spark.streaming.kafka.consumer.poll.ms",
		Aliases: []string{"kafkaConsumer.pollTimeoutMs"}, Default: "120000",
		About: "how long a task waits for a record before it fails"}, time.Millisecond, time.Millisecond)

	offsetsCommit = config.Choice(config.Key{Name: "offsets.commit", Default: commitNone,
		About: "what the job does with a batch's ranges: `none`, `async` (commitAsync), `store` (save them after output) or `atomic` (in the sink's transaction)"},
		commitNone, commitAsync, commitStore, commitAtomic)
	autoCommit = config.Bool(config.Key{Name: "enable.auto.commit", Default: "true",
		About: "the driver's consumer commits its own position when it polls"})
	autoCommitInterval = config.Duration(config.Key{Name: "auto.commit.interval.ms", Default: "5000",
		About: "least time between auto-commits"}, time.Millisecond, 0)
	sessionTimeout = config.Duration(config.Key{Name: "session.timeout.ms", Default: "10000",
		About: "how long a dead driver keeps a new one out of the group"}, time.Millisecond, time.Millisecond)
	maxRate = config.Int(config.Key{Name: "spark.streaming.kafka.maxRatePerPartition", Default: "0",
		About: "records a second from each partition; 0 is no limit"}, 0, math.MaxInt)
	minRate = config.Int(config.Key{Name: "spark.streaming.kafka.minRatePerPartition", Default: "1",
		About: "under a limit, the least records per batch from each partition"}, 0, math.MaxInt)
	allowGaps = config.Bool(config.Key{Name: "spark.streaming.kafka.allowNonConsecutiveOffsets", Default: "false",
		About: "skip the gaps that compaction and transactions leave"})

	startingOffsets = config.Custom(config.Key{Name: "startingOffsets",
		About: "`earliest`, `latest` or offsets; it overrides auto.offset.reset and start.offsets"}, parseStart)
	maxOffsets = config.Int(config.Key{Name: "maxOffsetsPerTrigger",
		About: "records per batch, shared among partitions by their lag"}, 1, math.MaxInt)
	failOnDataLoss = config.Bool(config.Key{Name: "failOnDataLoss", Default: "true",
		About: "fail on offsets that have expired, or warn and skip them"})
)

// kafkaKeys are the settings that DStreams and Structured Streaming share.
func kafkaKeys() []config.Key {
	return []config.Key{microbatch.OffsetReset.Key, startOffsets.Key, strategy.Key, isolation.Key, metadataAge.Key, pollTimeout.Key}
}

type kafkaConfig struct {
	start
	subscribe     bool
	readCommitted bool
	metadataAge   time.Duration
	pollTimeout   time.Duration
}

// start is where to begin on a partition that has no stored position.
type start struct {
	given []world.Position
	reset string // history.FromEarliest, history.FromLatest, or empty to fail
}

func readKafkaConfig(s *config.Settings) kafkaConfig {
	return kafkaConfig{
		start:         start{startOffsets.Get(s), microbatch.OffsetReset.Get(s)},
		subscribe:     strategy.Get(s) == "subscribe",
		readCommitted: isolation.Get(s) == "read_committed",
		metadataAge:   metadataAge.Get(s),
		pollTimeout:   pollTimeout.Get(s),
	}
}

// describe adds the traits that follow from these settings, after the places
// that a restart prefers to given offsets.
func (c kafkaConfig) describe(p *world.Program) {
	p.Reset, p.StartOffsets, p.ReadUncommitted = c.reset, c.given, !c.readCommitted
	if len(c.given) > 0 {
		p.Places = append(p.Places, history.Place{Name: history.StartOffsets, Fixed: true})
	}
	if c.subscribe {
		p.Discovery = c.metadataAge
	}
}

func parseStart(text string) (start, error) {
	if reset := strings.ToLower(text); reset == history.FromEarliest || reset == history.FromLatest {
		return start{reset: reset}, nil
	}
	given, err := parseOffsets(text)
	return start{given: given}, err
}

func parseOffsets(text string) ([]world.Position, error) {
	bad := errors.New(`want offsets from 0 by topic and partition, such as {"orders": {"0": 20}}`)
	var topics map[string]map[string]json.Number
	if json.Unmarshal([]byte(text), &topics) != nil {
		return nil, bad
	}
	var positions []world.Position
	for topic, partitions := range topics {
		for partition, number := range partitions {
			index, indexErr := strconv.ParseUint(partition, 10, 31)
			offset, err := number.Int64()
			if indexErr != nil || err != nil || offset < 0 {
				return nil, bad
			}
			positions = append(positions, world.Position{Partition: world.Partition{Topic: topic, Index: int32(index)}, Offset: offset})
		}
	}
	history.SortPositions(positions)
	return positions, nil
}
