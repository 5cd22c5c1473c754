package scenarios

import (
	"github.com/offsetlab/offsetlab/direct"
	"github.com/offsetlab/offsetlab/receiver"
	"github.com/offsetlab/offsetlab/scenarios/planted"
	"github.com/offsetlab/offsetlab/sim/spec"
	"github.com/offsetlab/offsetlab/sim/world"
)

// Consumers returns the built-in consumers. Each is one of three programs
// with a few settings. All start at the earliest offset, unlike Spark, so
// that a comparison varies one thing.
func Consumers() []world.Consumer {
	receivers, ranges := receiver.Consumer(), direct.Consumer()
	return []world.Consumer{
		preset("receiver", "receivers buffer blocks in memory; ZooKeeper gets the position on a timer",
			receivers, nil),
		preset("receiver-wal", "receivers log each block; ZooKeeper gets the position after it; recovers from its checkpoint",
			receivers, spec.Config{"spark.streaming.receiver.writeAheadLog.enable": "true", "checkpoint": "recover"}),
		preset("direct-auto", "offset ranges; Kafka gets the position by auto-commit",
			ranges, spec.Config{"enable.auto.commit": "true"}),
		preset("direct-manual", "offset ranges; Kafka gets the position by commitAsync, after output",
			ranges, spec.Config{"enable.auto.commit": "false", "offsets.commit": "async"}),
		preset("direct-checkpoint", "offset ranges; only the checkpoint has the position",
			ranges, spec.Config{"enable.auto.commit": "false", "checkpoint": "recover"}),
		preset("direct-store", "offset ranges; an offset store gets the position after output",
			ranges, spec.Config{"enable.auto.commit": "false", "offsets.commit": "store"}),
		preset("direct-atomic", "offset ranges; the position is in the sink's transaction, and checked",
			ranges, spec.Config{"enable.auto.commit": "false", "offsets.commit": "atomic"}),
		preset("structured", "Structured Streaming: one batch at a time, with an offset log and a commit log",
			direct.Structured(), spec.Config{"checkpoint": "recover"}),
	}
}

// Offered returns every consumer that a scenario can name: the built-in ones,
// and those with a planted bug or repair, which run only where they are named.
func Offered() []world.Consumer {
	presets := Consumers()
	return append(presets, planted.Consumers(presets)...)
}

func preset(name, about string, c world.Consumer, settings spec.Config) world.Consumer {
	c.Name, c.About, c.Preset = name, about, settings
	c.Level = spec.Config{"auto.offset.reset": "earliest"}
	return c
}
