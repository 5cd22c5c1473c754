// Package receiver is Spark Streaming's receiver-based way to read Kafka, with
// and without the write-ahead log.
//
// A receiver is a long-lived task on an executor. It shares the partitions
// with the other receivers through ZooKeeper (rebalance.go), and then
//
//  1. fetches records into a memory buffer, at a limited rate (fetch.go);
//  2. turns the buffer into a block every block interval (generator.go);
//  3. stores the block on two executors, or on one and in the WAL (store.go);
//  4. reports it to the driver, which logs it and acknowledges (tracker.go);
//  5. with the WAL, writes the block's offsets to ZooKeeper (commit.go).
//  6. At each tick the driver gives all waiting blocks to a batch (plan.go).
//
// Without the WAL, offsets go to ZooKeeper on a timer that knows nothing of
// steps 2 to 6, so a crash loses whatever was committed and not yet output.
// With it, a crash between steps 4 and 5 repeats a block.
package receiver

import (
	"github.com/offsetlab/offsetlab/internal/microbatch"
	"github.com/offsetlab/offsetlab/sim/config"
	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/spec"
	"github.com/offsetlab/offsetlab/sim/world"
)

// Consumer returns the receiver-based consumer with Spark's defaults. The
// caller gives it a name and a preset.
func Consumer() world.Consumer { return world.Consumer{Keys: keys(), Build: build} }

func build(s *config.Settings) (world.Program, error) {
	c, err := readSettings(s)
	if err != nil {
		return world.Program{}, err
	}
	longestTimer := c.blockInterval
	if c.autoCommit {
		longestTimer = max(longestTimer, c.commitInterval)
	}
	p := c.Program(longestTimer)
	p.Main = func(w world.World) error {
		return microbatch.Run(w, c.StreamConfig, func(s *microbatch.Stream) microbatch.Source { return newSource(s, c) })
	}
	p.Places = []history.Place{{Name: history.ZooKeeper}}
	p.Reset = c.reset
	p.ReadUncommitted = true // Kafka 0.8's consumer knows no transactions

	p.Steps = append(p.Steps, spec.StepBlock)
	p.Parts = append(p.Parts, spec.OnStore)
	if c.wal || c.autoCommit {
		p.Steps = append(p.Steps, spec.StepCommit)
		p.Parts = append(p.Parts, spec.OnCommit)
	}
	if c.hasBlockLog() {
		p.Parts = append(p.Parts, spec.OnWAL)
	}
	if c.wal {
		p.Steps = append(p.Steps, spec.StepWAL)
	}
	if c.recoversBlocks() {
		p.Survey = survey
	}
	return p, nil
}
