package spark

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/spec"
)

// A record is one of the scenario's traffic that has yet to be sent.
type record struct {
	of     *spec.Traffic
	due    time.Duration
	stream int
	mark   byte
}

func (t *topics) schedule(traffic *spec.Traffic) {
	first := slices.Index(t.streams, history.Partition{Topic: traffic.Topic})
	for i := range traffic.Records {
		r := record{of: traffic, due: -1, stream: first + i%t.scenario.Topics[traffic.Topic], mark: history.SoundMark}
		if traffic.At != nil {
			r.due = *traffic.At + time.Duration(i)*traffic.Over/time.Duration(traffic.Records)
		}
		if traffic.Partition != nil {
			r.stream = first + *traffic.Partition
		}
		if traffic.Poison != nil && *traffic.Poison == i {
			r.mark = history.PoisonMark
		}
		t.unsent = append(t.unsent, r)
	}
}

func (t *topics) sending() bool { return len(t.unsent) > 0 }

// send produces the records that are due, one traffic entry at a time, and
// reports the offsets that the broker gave them.
func (t *topics) send(ctx context.Context, now time.Duration, report func(history.Event)) error {
	for t.sending() && t.unsent[0].due <= now {
		traffic := t.unsent[0].of
		byStream := t.take(traffic, now)
		if err := t.produce(ctx, traffic.Transaction, slices.Concat(byStream...)); err != nil {
			return fmt.Errorf("producing: %w", err)
		}
		for stream, records := range byStream {
			if len(records) == 0 {
				continue
			}
			until, end := history.NewID(stream, t.sent[stream]), records[len(records)-1].Offset+1
			produced := history.Event{Kind: history.Produce, Since: now, Until: now,
				IDs:    []history.Span{{From: until - history.ID(len(records)), Until: until}},
				Ranges: []history.Range{{Partition: t.streams[stream], From: records[0].Offset, Until: end}}}
			if traffic.Transaction == spec.Abort {
				produced.Name = history.Aborted
			}
			report(produced)
			if traffic.Transaction == "" {
				continue
			}
			if err := t.awaitMarker(ctx, t.streams[stream], end); err != nil {
				return err
			}
			report(history.Event{Kind: history.Marker, Ranges: []history.Range{{Partition: t.streams[stream], From: end, Until: end + 1}}})
		}
	}
	return nil
}

// take gives ids to the next records, for as long as they are due and of one traffic entry.
func (t *topics) take(of *spec.Traffic, now time.Duration) (byStream [][]*kgo.Record) {
	byStream = make([][]*kgo.Record, len(t.streams))
	for ; t.sending() && t.unsent[0].of == of && t.unsent[0].due <= now; t.unsent = t.unsent[1:] {
		r, to := t.unsent[0], t.streams[t.unsent[0].stream]
		value := append(history.NewID(r.stream, t.sent[r.stream]).AppendToken(nil), r.mark)
		value = append(value, bytes.Repeat([]byte{'.'}, max(cmp.Or(of.Size, spec.DefaultRecordSize)-len(value), 0))...)
		byStream[r.stream] = append(byStream[r.stream], &kgo.Record{Topic: t.prefix + to.Topic, Partition: to.Index, Value: value})
		t.sent[r.stream]++
	}
	return byStream
}

func (t *topics) produce(ctx context.Context, ending spec.Transaction, records []*kgo.Record) error {
	if ending == "" {
		return t.client.ProduceSync(ctx, records...).FirstErr()
	}
	client, err := newClient(t.brokers, kgo.TransactionalID(t.prefix+"traffic"))
	if err != nil {
		return err
	}
	defer client.Close()
	if err := client.BeginTransaction(); err != nil {
		return err
	}
	if err := client.ProduceSync(ctx, records...).FirstErr(); err != nil {
		return err
	}
	return client.EndTransaction(ctx, ending == spec.Commit)
}

// awaitMarker waits for the broker, which writes markers after it has answered.
func (t *topics) awaitMarker(ctx context.Context, p history.Partition, offset int64) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for {
		stable, err := t.admin.ListCommittedOffsets(ctx, t.prefix+p.Topic)
		if err := errors.Join(err, stable.Error()); err != nil {
			return fmt.Errorf("waiting for a transaction marker: %w", err)
		}
		if end, _ := stable.Lookup(t.prefix+p.Topic, p.Index); end.Offset > offset {
			return nil
		}
		time.Sleep(20 * time.Millisecond)
	}
}
