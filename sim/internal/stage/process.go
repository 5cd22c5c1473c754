package stage

import (
	"cmp"
	"errors"
	"strconv"
	"time"

	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/internal/sched"
	"github.com/offsetlab/offsetlab/sim/spec"
	"github.com/offsetlab/offsetlab/sim/world"
)

// A process is one life of the driver or of an executor.
type process struct {
	name string
	life int
	dead bool
	busy int
}

type taskState struct {
	home   *process // the task dies with it
	at     *process // an executor during Executor.Run, else home
	within spec.Step
	as     string // the actor during World.As
}

// executorLost unwinds a visiting task to its Executor.Run.
var executorLost = &sched.Interrupt{Reason: "executor lost"}

func (r *run) newProcess(name string) *process {
	r.lives++
	return &process{name: name, life: r.lives}
}

func (r *run) task() *taskState { return &r.sched.Current().Local }

// actor names the caller's process or member, and nothing outside a task.
func (r *run) actor() string {
	if r.sched.Current() == nil {
		return ""
	}
	return cmp.Or(r.task().as, r.task().at.name)
}

// start begins a life of the consumer, as a supervisor would.
func (r *run) start() {
	l := &life{run: r, driver: r.newProcess(history.Driver), began: r.now(), down: spec.DefaultDown}
	for i := range r.program.Executors {
		l.executors = append(l.executors, &executor{l, r.newProcess("executor-" + strconv.Itoa(i+1))})
	}
	r.life = l
	r.record(history.Event{Kind: history.Start, Actor: history.Driver})
	r.sched.Go(taskState{home: l.driver, at: l.driver}, func() {
		err := r.program.Main(l)
		r.sched.Check()
		if err == nil && l.stopping {
			r.exit(history.Stopped, "", l.down)
			return
		}
		if err == nil {
			err = errors.New("main returned although nobody asked it to stop")
		}
		r.exit(history.Failed, err.Error(), l.down)
		r.drain.failed(l)
	})
}

// exit ends the driver and its executors, and starts them again after down.
func (r *run) exit(how, detail string, down time.Duration) {
	l := r.life
	r.record(history.Event{Kind: history.Exit, Actor: history.Driver, Name: how, Detail: detail})
	for _, e := range l.executors {
		r.kill(e.process)
	}
	r.kill(l.driver)
	r.life, r.sink.during = nil, nil
	r.must("closing files", r.disks.closeFiles())
	if how == history.PowerLost {
		r.disks.losePower()
	}
	if l.dropCheckpoint {
		r.disks.wipe()
	}
	r.disks.survey()
	r.drain.restartAt(r.now() + down)
	r.sched.At(r.now()+down, r.start)
}

func (r *run) kill(p *process) {
	if p.dead {
		return
	}
	p.dead = true
	for t := range r.sched.Tasks {
		if t.Local.home == p {
			r.sched.Interrupt(t, sched.Kill)
		} else if t.Local.at == p {
			r.sched.Interrupt(t, executorLost)
		}
	}
	r.sink.abandon(p)
	r.group.orphan(p)
}

// An executor is a place for a process, which a new one takes after a kill.
type executor struct {
	owner *life
	*process
}

func (e *executor) Name() string { return e.name }

func (e *executor) Life() int {
	if e.dead {
		return 0
	}
	return e.life
}

func (e *executor) Run(work func() error) (err error) {
	if e.dead {
		return world.ErrExecutorLost
	}
	s, task := e.owner.sched, e.owner.task()
	before, finished := *task, false
	task.at = e.process
	defer func() {
		*task = before
		if finished {
			return
		}
		if p := recover(); p != any(executorLost) {
			panic(p)
		}
		s.Recovered()
		err = world.ErrExecutorLost
	}()
	err = work()
	s.Check()
	finished = true
	return err
}

// kill ends the executor's process alone, and replaces it after down.
func (e *executor) kill(down time.Duration) {
	l := e.owner
	l.record(history.Event{Kind: history.Exit, Actor: e.name, Name: history.Killed})
	l.kill(e.process)
	call(l.onExecutors)
	l.drain.troubleUntil(l.now() + down)
	l.sched.At(l.now()+down, func() {
		if !l.driver.dead {
			e.process = l.newProcess(e.name)
			l.record(history.Event{Kind: history.Start, Actor: e.name, Name: history.Executor})
			call(l.onExecutors)
		}
	})
}

func call(callbacks []func()) {
	for _, callback := range callbacks {
		callback()
	}
}
