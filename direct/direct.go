// Package direct is Spark's direct approach to Kafka. There is no receiver:
// at each tick the driver fixes a range of offsets for each partition, and one
// task per partition reads that range straight from the broker. Whether
// records are lost or repeated depends on where the position is kept, and when.
//
// Consumer is the DStream of Spark 3.1.2's Kafka 0-10 connector, and
// Structured is Structured Streaming's Kafka source.
package direct

import (
	"slices"
	"time"

	"github.com/offsetlab/offsetlab/internal/microbatch"
	"github.com/offsetlab/offsetlab/sim/config"
	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/spec"
	"github.com/offsetlab/offsetlab/sim/world"
)

// Consumer returns the direct DStream with Spark's defaults, and no name.
func Consumer() world.Consumer {
	keys := slices.Concat(microbatch.StreamKeys(), kafkaKeys(), []config.Key{offsetsCommit.Key, autoCommit.Key,
		autoCommitInterval.Key, sessionTimeout.Key, maxRate.Key, minRate.Key, allowGaps.Key})
	return world.Consumer{Keys: keys, Build: buildStream}
}

type streamConfig struct {
	microbatch.StreamConfig
	kafkaConfig
	commit             string
	autoCommit         bool
	autoCommitInterval time.Duration
	sessionTimeout     time.Duration
	maxRate, minRate   int64
	allowGaps          bool
}

func (c *streamConfig) usesStore() bool { return c.commit == commitStore || c.commit == commitAtomic }

func buildStream(s *config.Settings) (world.Program, error) {
	shared, err := microbatch.ReadStreamConfig(s)
	if err != nil {
		return world.Program{}, err
	}
	c := &streamConfig{
		StreamConfig:       shared,
		kafkaConfig:        readKafkaConfig(s),
		commit:             offsetsCommit.Get(s),
		autoCommit:         autoCommit.Get(s),
		autoCommitInterval: autoCommitInterval.Get(s),
		sessionTimeout:     sessionTimeout.Get(s),
		maxRate:            int64(maxRate.Get(s)),
		minRate:            int64(minRate.Get(s)),
		allowGaps:          allowGaps.Get(s),
	}
	p := c.program()
	p.Main = func(w world.World) error {
		return microbatch.Run(w, shared, func(stream *microbatch.Stream) microbatch.Source {
			return &source{Stream: stream, config: c, consumer: driverConsumer{w: w, config: c}}
		})
	}
	return p, nil
}

// program lists the places in the order in which a start prefers them.
func (c *streamConfig) program() world.Program {
	var longestTimer time.Duration
	if c.autoCommit {
		longestTimer = c.autoCommitInterval
	}
	p := c.Program(longestTimer)
	if c.Checkpoint != microbatch.CheckpointOff {
		p.Places = append(p.Places, history.Place{Name: history.Checkpoint, Unread: c.Checkpoint == microbatch.CheckpointWrite})
		p.Survey = surveyCheckpoint
	}
	if c.usesStore() {
		p.Places = append(p.Places, history.Place{Name: history.Store})
		p.Parts = append(p.Parts, spec.OnStore)
		p.Transactional = c.commit == commitAtomic
	}
	c.describe(&p)
	if c.autoCommit || c.commit == commitAsync {
		p.Places = append(p.Places, history.Place{Name: history.Kafka})
	}
	if c.autoCommit || c.commit != commitNone {
		p.Steps = append(p.Steps, spec.StepCommit)
		p.Parts = append(p.Parts, spec.OnCommit)
	}
	if c.subscribe {
		p.Steps = append(p.Steps, spec.StepJoin)
	}
	return p
}
