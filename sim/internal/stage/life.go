package stage

import (
	"time"

	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/spec"
	"github.com/offsetlab/offsetlab/sim/world"
)

// A life is the consumer from one start to its exit. It is the world.World
// that the consumer sees.
type life struct {
	*run
	driver    *process
	executors []*executor
	began     time.Duration

	onStop, onExecutors []func()

	stopping       bool
	dropCheckpoint bool          // on exit
	down           time.Duration // after an exit of its own
}

func (l *life) Now() time.Duration      { return l.sched.Now() }
func (l *life) Sleep(d time.Duration)   { l.sched.Sleep(d) }
func (l *life) NewSignal() world.Signal { return l.sched.NewSignal() }
func (l *life) RoundTrip()              { l.sched.Sleep(l.platform.Latency) }
func (l *life) Kafka() world.Kafka      { return &l.kafka }
func (l *life) Group() world.Group      { return &l.group }
func (l *life) Sink() world.Sink        { return &l.sink }
func (l *life) Survey()                 { l.disks.survey() }

func (l *life) Disk(area world.Area) world.Disk { return l.disks.area(area) }
func (l *life) Store(place string) world.Store  { return placeStore{&l.stores, place} }

func (l *life) Go(task func()) {
	l.sched.Check()
	parent := l.task()
	l.sched.Go(taskState{home: parent.at, at: parent.at, within: parent.within}, task)
}

func (l *life) Offload(work func()) {
	l.sched.Offload(work)
	l.sched.Check()
}

func (l *life) OnStop(stop func()) {
	l.onStop = append(l.onStop, stop)
	if l.stopping {
		stop()
	}
}

func (l *life) OnExecutors(changed func()) { l.onExecutors = append(l.onExecutors, changed) }

func (l *life) Executors() []world.Executor {
	executors := make([]world.Executor, len(l.executors))
	for i, e := range l.executors {
		executors[i] = e
	}
	return executors
}

func (l *life) Step(name spec.Step, work func() error) error { return l.steps.do(name, nil, work) }

func (l *life) As(actor string, work func() error) error {
	task := l.task()
	defer func(outer string) { task.as = outer }(task.as)
	task.as = actor
	return work()
}

func (l *life) Record(e history.Event) {
	l.sched.Check()
	if e.Actor == "" {
		e.Actor = l.actor()
	}
	if e.Kind == history.Resume { // it is judged against the true log end
		l.kafka.keepUp()
		l.exemptStartUp(e)
	}
	l.record(e)
}

func (l *life) Busy() (done func()) {
	p, since := l.task().at, l.now()
	p.busy++
	return func() {
		p.busy--
		l.drain.wasBusy(since)
	}
}

func (l *life) busy() bool {
	for _, e := range l.executors {
		if !e.dead && e.busy > 0 {
			return true
		}
	}
	return l.driver.busy > 0 || l.stopping
}

// stop asks for a graceful stop.
func (l *life) stop(down time.Duration) {
	l.stopping, l.down = true, down
	call(l.onStop)
}
