package spark

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/offsetlab/offsetlab/conformance/internal/jvm"
	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/spec"
)

// patience is how long a job that is not at rest may stay silent.
const patience = 2 * time.Minute

// A life is one process of the job, and what it has said so far.
type life struct {
	*jvm.Process
	// What is waiting for the clock, or nil.
	tick, sleep, batch *waiter

	started, stopping bool
	stopAsked         time.Time
	exit              history.Event // set once the process is on its way out

	unwritten int64 // records of the batch in hand, until its output has ended

	ticks, recovered, planned, begun, completed, succeeded, checkpoints int
}

// A waiter is a message that is answered at a time of the scenario.
type waiter struct {
	id    int64
	until time.Duration
}

// atRest reports whether the job has done all that it can until the clock moves.
func (l *life) atRest(job job) bool {
	asked := !l.stopAsked.IsZero()
	switch {
	case l.exit.Name == history.Failed:
		return l.stopping && l.batch != nil
	case !l.started, l.exit.Name != "", asked && !l.stopping:
		return false
	case l.tick == nil && l.batch == nil:
		return false
	case job.Source == sourceStructured: // it has one thread
		return true
	case l.tick == nil && l.stopTimedOut(job): // Spark no longer waits for checkpoints
		return true
	case !asked && (l.tick == nil || job.Source == sourceReceiver && l.sleep == nil):
		return false
	case l.planned < l.recovered+l.ticks:
		return false
	case job.Checkpoint != checkpointOff && l.checkpoints < l.ticks+l.succeeded:
		return false
	case l.batch != nil:
		return l.completed == l.begun-1
	}
	return l.completed == l.planned
}

// stopTimedOut reports whether a graceful stop has outlasted Spark's limit,
// which is on the wall clock.
func (l *life) stopTimedOut(job job) bool {
	return l.stopping && time.Since(l.stopAsked).Milliseconds() > 10*job.IntervalMillis
}

// settle deals with the job's messages until it is at rest or gone.
func (r *run) settle() error {
	for r.life != nil && !r.life.atRest(r.job) {
		select {
		case line, running := <-r.life.Lines:
			if !running {
				return r.exited()
			}
			var m message
			if err := json.Unmarshal([]byte(line), &m); err != nil {
				return fmt.Errorf("the job printed %q: %w", line, err)
			}
			if err := r.handle(m); err != nil {
				return err
			}
		case <-time.After(patience):
			return fmt.Errorf("%w: %w", ErrSlipped, r.life.Errorf("the job was silent for %v at %v", patience, r.now))
		}
	}
	return nil
}

func (r *run) handle(m message) error {
	l := r.life
	switch m.Kind {
	case msgReady:
		r.version = m.Text
		r.answer(answer{ID: m.ID})
	case msgStarted:
		l.started, l.recovered = true, l.planned
	case msgTick:
		l.tick = &waiter{m.ID, time.Duration(m.Time) * time.Millisecond}
	case msgSleep:
		l.sleep = &waiter{m.ID, time.Duration(m.Time) * time.Millisecond}
	case msgRecovered:
		id, _ := history.ParseToken([]byte(m.Text)) // if it is not an id, the sink will show that
		r.fromWAL = history.AppendID(r.fromWAL, id)
	case msgPlanned:
		l.planned++
	case msgBatch:
		l.begun++
		l.batch, l.unwritten = &waiter{m.ID, r.now}, m.Records
	case msgWrite:
		r.answer(answer{ID: m.ID, Fail: r.faults.fails(spec.OnSink, r.now), KillAfter: r.faults.killAfter()})
	case msgBefore, msgDuring, msgAfter:
		return r.step(m)
	case msgCompleted:
		l.completed++
		if l.completed == l.begun {
			l.unwritten = 0
		}
		if !m.Failed {
			l.succeeded++
		} else if !r.job.ContinueOnFailure {
			l.exit.Name = history.Failed
		}
	case msgCheckpoint:
		r.checkpoint = r.topics.fromCluster(m.Positions)
	case msgStopping:
		l.stopping = true
		if l.exit.Name == history.Failed {
			l.tick, l.sleep = nil, nil
		}
	case msgStopped:
		l.exit.Name = history.Stopped
	case msgFailed:
		l.exit.Name, l.exit.Detail = history.Failed, m.Text
	default:
		return fmt.Errorf("the job sent a message of the unknown kind %q", m.Kind)
	}
	return nil
}

// step fires the faults that are aimed at a step, then lets it go on. Output
// first waits for as long as its records cost, unless the sink is failing.
func (r *run) step(m message) error {
	for _, f := range r.faults.reached(m.Kind, m.Step) {
		if err := r.fire(f); err != nil || r.life == nil {
			return err
		}
	}
	switch {
	case m.Kind == msgBefore && m.Step == spec.StepOutput && r.faults.failing(spec.OnSink, r.now) == nil:
		r.life.batch = &waiter{m.ID, r.now + time.Duration(r.life.unwritten)*r.program.RecordCost/time.Duration(r.lanes)}
		return nil
	case m.Kind == msgAfter && m.Step == spec.StepOutput:
		r.life.unwritten = 0
	case m.Kind == msgAfter && m.Step == spec.StepCheckpoint:
		r.life.checkpoints++
	}
	r.answer(answer{ID: m.ID, Fail: m.Kind == msgBefore && m.Step == spec.StepCommit && r.faults.fails(spec.OnStore, r.now)})
	return nil
}

func (r *run) answer(a answer) {
	a.Now = r.now.Milliseconds()
	_ = json.NewEncoder(r.life.Input).Encode(a) // if the process has ended, settle finds out
}

func (r *run) start() error {
	settings, err := json.Marshal(r.job)
	if err != nil {
		return err
	}
	process, err := r.Spark.Start(r.ctx, r.dir, jvm.QuickStart, "Job", string(settings))
	if err != nil {
		return err
	}
	r.life, r.fromWAL = &life{Process: process}, nil
	r.record(history.Event{Kind: history.Start, Actor: history.Driver})
	return nil
}

// exited accounts for a process that ended by itself.
func (r *run) exited() error {
	l := r.life
	switch {
	case r.ctx.Err() != nil:
		return r.ctx.Err()
	case l.exit.Name == "":
		return l.Errorf("the job ended without a word")
	case l.exit.Name == history.Failed && r.job.Source != sourceStructured && (l.begun < l.planned || l.unwritten > 0):
		return fmt.Errorf("%w: the queued batches outlasted the two seconds that Spark's shutdown hook gives them", ErrSlipped)
	case l.exit.Name == history.Failed:
		r.failures++
		return r.end(l.exit, spec.DefaultDown)
	case r.job.Source == sourceDirect && l.stopTimedOut(r.job):
		return fmt.Errorf("%w: a graceful stop outlasted Spark's timeout", ErrSlipped)
	}
	return r.end(l.exit, r.downAfterStop)
}

// end kills the process if it still runs, and sets the time of the next.
func (r *run) end(exit history.Event, down time.Duration) error {
	r.life.Kill()
	r.life, r.restart = nil, r.now+down
	err := r.observe()
	exit.Kind, exit.Actor = history.Exit, history.Driver
	r.record(exit)
	return err
}
