// Package planted changes built-in consumers from outside: it plants a bug
// that Spark has fixed or never had, or a repair that Spark lacks. Each change
// wraps the world that the consumer sees, so the consumer's own code stays true.
package planted

import (
	"slices"

	"github.com/offsetlab/offsetlab/sim/config"
	"github.com/offsetlab/offsetlab/sim/world"
)

// A change runs in place of a program's Main, once for each life.
type change func(w *wrapped, p *world.Program) error

var changes = []struct {
	name, like, about string
	change            change
}{
	{"store-commits-first", "direct-store", "saves a batch's offsets before its output", commitFirst},
	{"store-one-short", "direct-store", "saves the last offset done, not the next to read", offBy(-1)},
	{"store-one-past", "direct-store", "saves one more than the next offset to read", offBy(+1)},
	{"store-checks-log-end", "direct-store", "ignores a stored offset that is beyond the end of the log", checkLogEnd},
	{"manual-flushes-on-stop", "direct-manual", "commits its last batch when it stops", flushOnStop},
	{"checkpoint-finishes-failed", "direct-checkpoint", "counts a failed batch as finished", finishFailed},
	{"receiver-skips-lone-commit", "receiver", "does not commit an advance of one record", skipLoneCommit},
	{"wal-never-syncs", "receiver-wal", "acknowledges blocks without syncing them", neverSync},
	{"wal-carries-on", "receiver-wal", "reads on after a block fails to be stored", carryOn},
	{"wal-thread-dies", "receiver-wal", "stores nothing more after a block fails to be stored", threadDies},
	{"wal-dequeues-first", "receiver-wal", "takes blocks off its queue before it has logged their batch", dequeueFirst},
	{"wal-cleans-early", "receiver-wal", "cleans the WAL by the clock, whether or not batches have finished", cleanEarly},
}

// Consumers returns the changed consumers, given the built-in ones. They run
// only where they are named.
func Consumers(presets []world.Consumer) []world.Consumer {
	consumers := make([]world.Consumer, len(changes))
	for i, c := range changes {
		consumer := presets[slices.IndexFunc(presets, func(p world.Consumer) bool { return p.Name == c.like })]
		build := consumer.Build
		consumer.Name, consumer.About, consumer.OnRequest = c.name, c.like+", but "+c.about, true
		consumer.Build = func(s *config.Settings) (world.Program, error) {
			original, err := build(s)
			changed := original
			changed.Main = func(w world.World) error { return c.change(&wrapped{World: w}, &original) }
			return changed, err
		}
		consumers[i] = consumer
	}
	return consumers
}
