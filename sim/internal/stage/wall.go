package stage

import (
	"sync"
	"time"

	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/world"
)

// linger is how long traffic may wait for more on the wall clock, like linger.ms.
const linger = 2 * time.Millisecond

// A crossing keeps the history in the order in which the brokers saw things,
// although on the wall clock traffic and requests run outside the scheduler.
type crossing struct {
	sending  sync.Mutex   // held until what was sent has been posted
	requests sync.RWMutex // shared by requests; a fault of the cluster comes between them

	mu     sync.Mutex
	posted []history.Event
}

// aside runs work of the harness that may block. On the wall clock it gets a
// task of its own, which no fault can kill.
func (r *run) aside(work func()) {
	if !r.platform.WallClock {
		work()
		return
	}
	harness := new(process)
	r.sched.Go(taskState{home: harness, at: harness}, work)
}

// post records an event. On the wall clock any goroutine may call it, and the
// event waits for collect.
func (k *kafka) post(e history.Event) {
	if !k.run.platform.WallClock {
		k.run.record(e)
		return
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	k.posted = append(k.posted, e)
}

func (k *kafka) collect() {
	k.mu.Lock()
	posted := k.posted
	k.posted = nil
	k.mu.Unlock()
	for _, e := range posted {
		k.run.record(e)
	}
}

// keepUp brings the history up to date with the logs, without giving way.
func (k *kafka) keepUp() {
	if k.run.platform.WallClock {
		k.collect()
	} else {
		k.advance()
	}
}

func (k *kafka) send(now time.Duration) error {
	k.sending.Lock()
	defer k.sending.Unlock()
	return k.cluster.Advance(now)
}

// sendDue is advance for a task, while others go on.
func (k *kafka) sendDue() {
	var err error
	now := k.run.now()
	k.run.sched.Offload(func() { err = k.send(now) })
	k.run.must("producing", err)
	k.collect()
	k.changed.Notify()
}

// feed sends traffic when it is due, whatever the consumer does.
func (k *kafka) feed() {
	for {
		seen, next, more := k.changes, time.Duration(0), false
		k.run.sched.Offload(func() { next, more = k.cluster.NextArrival(nil) })
		changed := func() bool { return k.changes != seen }
		k.run.sched.Check()
		if more {
			k.changed.AwaitFor((next+linger-1).Truncate(linger)-k.run.now(), changed)
		} else {
			k.changed.Await(changed) // some may wait for a new partition
		}
		k.sendDue()
	}
}

func (k *kafka) awaitFeed(from []world.Position, deadline time.Duration) bool {
	return k.changed.AwaitFor(deadline-k.run.now(), func() bool { return k.client.Readable(from) })
}

// offload makes a request while other tasks go on. Any record that the answer
// tells of is in the history when it returns.
func (k *kafka) offload(attempt func() error) (err error) {
	k.run.sched.Offload(func() {
		k.requests.RLock()
		defer k.requests.RUnlock()
		err = attempt()
		k.sending.Lock()
		defer k.sending.Unlock()
	})
	k.collect()
	return err
}

// holdRequests waits for the requests under way, and lets none start until release.
func (k *kafka) holdRequests() (release func()) {
	k.requests.Lock()
	return k.requests.Unlock
}
