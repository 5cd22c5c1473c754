package traffic

import (
	"math"
	"time"

	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/internal/wire"
	"github.com/offsetlab/offsetlab/sim/spec"
)

const (
	// mostAhead bounds the bytes that are sent ahead, since their reader keeps a copy.
	mostAhead = 16 << 20
	// mostSpared bounds the buffers left to the next run, each of which may grow large in time.
	mostSpared = 16

	never time.Duration = math.MaxInt64
)

// Reshapes reports whether a fault changes where later records go.
func Reshapes(a spec.Action) bool { return a == spec.AddPartitions || a == spec.RecreateTopic }

// SendAhead sends, before the first Advance, the traffic of s that no fault can
// redirect. Advance still adds each record to Logs and the history only when it
// is due. It returns the logs as the brokers have them, or nil if it sent nothing.
func (p *Producer) SendAhead(s *spec.Scenario) ([]Log, error) {
	until := horizon(s.Faults)
	if until <= 0 || !p.batchingIsInvisible(until != never) {
		return nil, nil
	}
	opts := p.opts
	opts.Record = func(history.Event) {}
	early, err := New(s, opts)
	if err != nil {
		return nil, err
	}
	for i := range p.Logs {
		early.Logs[i].Leader = p.Logs[i].Leader
	}
	if err := early.Advance(until - 1); err != nil {
		return nil, err
	}
	for i := range p.Logs {
		p.Logs[i].Largest = early.Logs[i].Largest
		if i < mostSpared {
			early.Logs[i].unsent.Release()
		}
	}
	p.sentBefore = until
	return early.Logs, nil
}

// Ahead reports whether the brokers may hold records that are not yet due.
func (p *Producer) Ahead() bool { return p.now < p.sentBefore }

// horizon is the earliest time at which a fault can reshape a topic.
func horizon(faults []spec.Fault) time.Duration {
	until := never
	for _, f := range faults {
		switch {
		case !Reshapes(f.Do):
		case f.At == nil:
			return 0
		default:
			until = min(until, *f.At)
		}
	}
	return until
}

// batchingIsInvisible reports whether fetches bring the same records however
// those were batched. For that, offsets must have no gaps, and each partition
// must fit into one fetch even with a batch for every record.
func (p *Producer) batchingIsInvisible(reshaped bool) bool {
	const overhead = 128 // a batch's header, and a record's key and framing
	var fullest, total float64
	for _, s := range p.queue {
		if s.Transaction != "" || s.topic.Compacted {
			return false
		}
		share, size := s.Records, float64(s.Size+overhead)
		if s.Keys == 0 && s.Partition == nil && !reshaped {
			share = s.Records/len(s.topic.Logs) + 1
		}
		fullest, total = fullest+float64(share)*size, total+float64(s.Records)*size
	}
	return p.opts.Payload == nil && len(p.held) == 0 && fullest <= wire.PartitionBytes && total <= mostAhead
}
