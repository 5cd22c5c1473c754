package direct

import (
	"fmt"
	"sort"
	"time"

	"github.com/offsetlab/offsetlab/internal/microbatch"
	"github.com/offsetlab/offsetlab/sim/spec"
	"github.com/offsetlab/offsetlab/sim/world"
)

type emitFunc = func([]world.Record) error

// newBatch is a KafkaRDD: one task for each partition that has records. A
// partition prefers the same executor in every batch (PreferConsistent).
func newBatch(ranges []world.Range, read func(world.Range, emitFunc) error) microbatch.Batch {
	batch := microbatch.Batch{Ranges: ranges}
	for i, r := range ranges {
		batch.Records += r.Len()
		if r.Len() == 0 {
			continue
		}
		batch.Tasks = append(batch.Tasks, microbatch.Task{Prefer: []int{i}, Read: func(emit emitFunc) error {
			if err := checkRanges(ranges[i : i+1]); err != nil {
				return err
			}
			return read(r, emit)
		}})
	}
	return batch
}

// checkRanges finds a position that lies beyond the end of its log.
func checkRanges(ranges []world.Range) error {
	for _, r := range ranges {
		if r.Len() < 0 {
			return fmt.Errorf("%v would start at %d, after its end at %d", r.Partition, r.From, r.Until)
		}
	}
	return nil
}

// A reader is an executor's consumer. It assigns and seeks, never commits,
// and has auto.offset.reset forced to `none`.
type reader struct {
	kafka   world.Kafka
	timeout time.Duration
}

// fetch reads once, from the start of r.
func (rd reader) fetch(r world.Range) (world.Fetched, error) {
	fetched, err := rd.kafka.Fetch([]world.Position{{Partition: r.Partition, Offset: r.From}}, int(max(r.Len(), 1)), rd.timeout)
	switch {
	case err != nil:
		return world.Fetched{}, err
	case len(fetched) == 0:
		return world.Fetched{}, fmt.Errorf("got no record for %v at %d after polling for %s", r.Partition, r.From, spec.FormatDuration(rd.timeout))
	case fetched[0].Err != nil:
		return world.Fetched{}, fmt.Errorf("%v at %d: %w", r.Partition, r.From, fetched[0].Err)
	}
	return fetched[0], nil
}

// poll returns at least one record, however far past r that is.
func (rd reader) poll(r world.Range) (world.Fetched, error) {
	for {
		fetched, err := rd.fetch(r)
		if err != nil || len(fetched.Records) > 0 {
			return fetched, err
		}
		r.From = fetched.Next
	}
}

// consecutive insists on a record at every offset.
func (rd reader) consecutive(r world.Range, emit emitFunc) error {
	for r.Len() > 0 {
		fetched, err := rd.poll(r)
		if err != nil {
			return err
		}
		records := fetched.Records[:min(int64(len(fetched.Records)), r.Len())]
		n := sort.Search(len(records), func(i int) bool { return records[i].Offset != r.From+int64(i) })
		if n == 0 {
			return fmt.Errorf("got the wrong record for %v: offset %d, not %d", r.Partition, records[0].Offset, r.From)
		}
		if err := emit(records[:n]); err != nil {
			return err
		}
		r.From += int64(n)
		fetched.Recycle()
	}
	return nil
}

// compacted skips gaps, but must still see a record at or past the range's
// last offset, and does not check its first record against the range's end.
func (rd reader) compacted(r world.Range, emit emitFunc) error {
	least := 1 // the first record passes unchecked
	for r.Len() > 0 {
		fetched, err := rd.poll(r)
		if err != nil {
			return err
		}
		records := fetched.Records
		n := max(countBelow(records, r.Until), least)
		if err := emit(records[:n]); err != nil || n < len(records) {
			return err
		}
		r.From = records[n-1].Offset + 1
		least = 0
		fetched.Recycle()
	}
	return nil
}

func countBelow(records []world.Record, offset int64) int {
	return sort.Search(len(records), func(i int) bool { return records[i].Offset >= offset })
}
