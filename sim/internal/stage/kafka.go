package stage

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/internal/sched"
	"github.com/offsetlab/offsetlab/sim/spec"
	"github.com/offsetlab/offsetlab/sim/world"
)

const (
	// apiTimeout is Kafka's default.api.timeout.ms.
	apiTimeout = time.Minute
	// liveRetry is how often a real broker, which announces no change, is tried again.
	liveRetry = 100 * time.Millisecond
)

var (
	fetchParts  = []spec.Part{spec.OnFetch}
	commitParts = []spec.Part{spec.OnCommit}
)

// kafka is world.Kafka. All waiting happens here, on the run's clock, so that
// no request ever waits in the broker.
type kafka struct {
	run     *run
	cluster Cluster
	client  Client
	changes int // to the cluster, by faults and their healing
	changed *sched.Signal[taskState]
	awaited []world.Partition // reused by awaitRecords
	crossing
}

func (k *kafka) connect() (err error) {
	if k.cluster, k.client, err = k.run.platform.Connect(k.post); err != nil {
		return err
	}
	k.run.history.Streams = k.cluster.Streams()
	if err := k.send(0); err != nil { // before the clock starts
		return fmt.Errorf("producing: %w", err)
	}
	k.collect()
	return nil
}

// advance sends the traffic that is due, without giving way. On the virtual
// clock it is held back until someone looks.
func (k *kafka) advance() {
	k.run.must("producing", k.send(k.run.now()))
	k.collect()
}

func (k *kafka) notify() {
	k.changes++
	k.changed.Notify()
}

func (k *kafka) awaitChange(until time.Duration) {
	seen := k.changes
	k.changed.AwaitFor(until-k.run.now(), func() bool { return k.changes != seen })
}

// request makes one attempt. Its only error is world.ErrUnavailable.
func (k *kafka) request(attempt func() error) (err error) {
	if k.run.platform.WallClock {
		err = k.offload(attempt)
	} else {
		err = attempt()
	}
	if !errors.Is(err, world.ErrUnavailable) {
		k.run.must("talking to Kafka", err)
	}
	return err
}

// look repeats a read of the cluster until it is answered or the deadline passes.
func look[T any](k *kafka, deadline time.Duration, read func() (T, error)) (result T, err error) {
	for {
		k.run.sched.Check()
		k.keepUp()
		err = k.request(func() (err error) {
			result, err = read()
			return err
		})
		k.run.sched.Check()
		if err == nil || k.run.now() >= deadline {
			return result, err
		}
		if k.run.platform.WallClock {
			k.awaitChange(min(deadline, k.run.now()+liveRetry))
		} else {
			k.awaitChange(deadline)
		}
	}
}

func (k *kafka) Partitions() ([]world.Partition, error) {
	return look(k, k.run.now()+apiTimeout, k.client.Partitions)
}

func (k *kafka) Configured() []world.Partition {
	return slices.DeleteFunc(slices.Clone(k.run.history.Streams), func(p world.Partition) bool {
		return int(p.Index) >= k.run.scenario.Topics[p.Topic]
	})
}

func (k *kafka) lookUp(read func([]world.Partition) ([]world.Position, error), partitions []world.Partition) ([]world.Position, error) {
	if len(partitions) == 0 {
		return nil, nil
	}
	if k.run.platform.WallClock { // a record that is due at a tick belongs to its batch
		k.sendDue()
	}
	return look(k, k.run.now()+apiTimeout, func() ([]world.Position, error) { return read(partitions) })
}

func (k *kafka) Earliest(partitions []world.Partition) ([]world.Position, error) {
	return k.lookUp(k.client.Earliest, partitions)
}

func (k *kafka) Latest(partitions []world.Partition) ([]world.Position, error) {
	return k.lookUp(k.client.Latest, partitions)
}

func (k *kafka) Committed(partitions []world.Partition) ([]world.Position, error) {
	return k.lookUp(k.client.Committed, partitions)
}

func (k *kafka) Fetch(from []world.Position, want int, timeout time.Duration) ([]world.Fetched, error) {
	return k.FetchIf(func() bool { return true }, from, want, timeout)
}

func (k *kafka) FetchIf(wanted func() bool, from []world.Position, want int, timeout time.Duration) (fetched []world.Fetched, err error) {
	deadline := k.run.now() + timeout
	if !k.awaitRecords(from, deadline) || !wanted() {
		return nil, nil
	}
	err = k.run.steps.doSubject(spec.StepFetch, fetchParts, func() error {
		// A broker that stays away is a poll that times out, not an error.
		fetched, _ = look(k, deadline, func() ([]world.Fetched, error) { return k.client.Fetch(from, want) })
		for i, f := range fetched { // a broker answers in whole batches
			if want > 0 && len(f.Records) > want {
				fetched[i].Records, fetched[i].Next = f.Records[:want], f.Records[want-1].Offset+1
			}
		}
		k.recordFetch(fetched)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return fetched, nil
}

// pollGrain is how finely a waiting fetch follows arrivals: 10 ms, and up to
// 200 ms for thousands of partitions. It keeps the cost of fetching from
// growing with the rate of records.
func pollGrain(partitions int) time.Duration {
	return time.Duration(min(max(partitions/10, 10), 200)) * time.Millisecond
}

func (k *kafka) awaitRecords(from []world.Position, deadline time.Duration) bool {
	k.run.sched.Check()
	if k.run.platform.WallClock {
		return k.awaitFeed(from, deadline)
	}
	grain := pollGrain(len(from))
	for {
		k.advance()
		if k.client.Readable(from) {
			return true
		}
		if k.run.now() >= deadline {
			return false
		}
		k.awaited = k.awaited[:0]
		for _, p := range from {
			k.awaited = append(k.awaited, p.Partition)
		}
		until := deadline
		if next, ok := k.cluster.NextArrival(k.awaited); ok && len(from) > 0 {
			until = min(until, (max(next, k.run.now()+1) + grain - 1).Truncate(grain))
		}
		k.awaitChange(until)
	}
}

func (k *kafka) recordFetch(fetched []world.Fetched) {
	var ranges []history.Range
	for _, f := range fetched {
		if n := len(f.Records); n > 0 {
			ranges = append(ranges, history.Range{Partition: f.Partition, From: f.Records[0].Offset, Until: f.Records[n-1].Offset + 1})
		}
	}
	if ranges != nil {
		k.run.record(history.Event{Kind: history.Fetch, Actor: k.run.actor(), Ranges: ranges})
	}
}

func (k *kafka) Commit(positions []world.Position) error {
	r := k.run
	return r.steps.do(spec.StepCommit, commitParts, func() error {
		actor, sent := r.actor(), slices.Clone(positions)
		apply := func() error {
			return k.request(func() error {
				err := k.client.Commit(sent)
				if err == nil {
					k.post(history.Event{Kind: history.Commit, Name: history.Kafka, Actor: actor, Positions: sent})
				}
				return err
			})
		}
		if delay := r.faults.delay(commitParts); delay > 0 {
			// It is on its way: it lands even if its sender dies, or after a newer one.
			r.sched.At(r.now()+delay, func() { r.aside(func() { _ = r.faults.attempt(commitParts, apply) }) })
			return nil
		}
		return r.faults.attempt(commitParts, apply)
	})
}
