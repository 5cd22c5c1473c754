package microbatch

import (
	"errors"
	"fmt"
	"slices"

	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/world"
)

// A Task reads one partition of a batch: a Kafka range, or a block.
type Task struct {
	// Prefer lists the executors, by index, that the task runs on if they have a free core.
	Prefer []int
	// Read passes the records to emit, in order and in pieces of any size,
	// and stops at emit's first error. It runs on an executor, once per attempt.
	// It may reuse the slice and the records' bytes once emit has returned.
	Read func(emit func([]world.Record) error) error
}

// A Pool places tasks on the cores of executors and retries those that fail.
type Pool struct {
	w         world.World
	config    JobConfig
	executors []world.Executor
	free      []int // cores, by executor
	changed   world.Signal
}

// NewPool takes over the world's executors.
func NewPool(w world.World, c JobConfig) *Pool {
	p := &Pool{w: w, config: c, executors: w.Executors(), changed: w.NewSignal()}
	p.free = slices.Repeat([]int{max(c.cores, 1)}, len(p.executors))
	w.OnExecutors(p.changed.Notify)
	return p
}

// Host runs a long-lived task, such as a receiver, on the preferred executor
// or else the first that has room. Only when spark.executor.cores is set does
// it take one of the cores that batches run on.
func (p *Pool) Host(prefer int, work func(executor int) error) error {
	executor, cost := -1, min(p.config.cores, 1)
	p.changed.Await(func() bool {
		executor = p.place([]int{prefer}, cost)
		return executor >= 0
	})
	p.free[executor] -= cost
	err := p.executors[executor].Run(func() error { return work(executor) })
	p.free[executor] += cost
	p.changed.Notify()
	return err
}

// place returns a live executor with so many free cores, or -1.
func (p *Pool) place(prefer []int, cores int) int {
	fits := func(i int) bool { return p.free[i] >= cores && p.executors[i].Life() != 0 }
	for _, i := range prefer {
		i %= len(p.executors)
		if fits(i) {
			return i
		}
	}
	for i := range p.executors {
		if fits(i) {
			return i
		}
	}
	return -1
}

// errFinal marks a task failure that Spark does not retry.
var errFinal = errors.New("not retried")

// Run is one Spark job: it calls attempt for each task on an executor. A
// retry redoes the whole task. Once a task has no attempts left, no more start.
func (p *Pool) Run(tasks []Task, attempt func(Task) error) error {
	var (
		next, running, executor int
		retries                 []int
		failures                = make([]int, len(tasks))
		failed                  error
	)
	waiting := func() bool { return failed == nil && (len(retries) > 0 || next < len(tasks)) }
	head := func() int {
		if len(retries) > 0 {
			return retries[0]
		}
		return next
	}
	canAct := func() bool {
		if !waiting() {
			return running == 0
		}
		executor = p.place(tasks[head()].Prefer, 1)
		return executor >= 0
	}
	for {
		p.changed.Await(canAct)
		if !waiting() {
			return failed
		}
		task, on := head(), executor
		if len(retries) > 0 {
			retries = retries[1:]
		} else {
			next++
		}
		p.free[on]--
		running++
		p.w.Go(func() {
			err := p.executors[on].Run(func() error { return attempt(tasks[task]) })
			if err != nil {
				failures[task]++
				p.w.Record(history.Event{Kind: history.Note, Name: "task-failed", Actor: p.executors[on].Name(),
					Detail: fmt.Sprintf("attempt %d of %d failed: %v", failures[task], p.config.attempts, err)})
				if failures[task] < p.config.attempts && !errors.Is(err, errFinal) {
					retries = append(retries, task)
				} else if failed == nil {
					failed = err
				}
			}
			p.free[on]++
			running--
			p.changed.Notify()
		})
	}
}
