package stage

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/spec"
	"github.com/offsetlab/offsetlab/sim/world"
)

// An action is how the stage carries out one kind of fault.
type action struct {
	// do calls faults.struck if the fault had an effect, or sets its status's Why.
	do func(*run, *fault)
	// lacks, if set, says what a program lacks for the fault to apply.
	lacks       func(spec.Fault, *world.Program) string
	needsDriver bool
}

// actionFor is the table of faults. Any other is the cluster's.
func actionFor(do spec.Action) action {
	switch do {
	case spec.Kill:
		return action{do: kill, lacks: lacksVictim, needsDriver: true}
	case spec.Stop:
		return action{do: stop, needsDriver: true}
	case spec.PowerLoss:
		return action{do: losePower}
	case spec.Fail, spec.Slow, spec.LoseReply:
		return action{do: afflict}
	case spec.DropCheckpoint:
		return action{do: dropCheckpoint, lacks: lacksCheckpoint}
	case spec.Corrupt:
		return action{do: corrupt}
	case spec.Pause, spec.Scale:
		return action{lacks: func(spec.Fault, *world.Program) string { return "it is for users' own consumers" }}
	case spec.ExpireOffsets, spec.MoveCoordinator:
		return action{do: troubleBroker, lacks: lacksGroupOffsets}
	default:
		return action{do: troubleBroker}
	}
}

func lacksVictim(f spec.Fault, p *world.Program) string {
	switch {
	case f.Target != spec.TargetExecutor:
		return ""
	case p.OneProcess:
		return "in local mode an executor cannot die alone"
	case f.Executor > p.Executors:
		return fmt.Sprintf("it has no executor %d", f.Executor)
	}
	return ""
}

func lacksCheckpoint(_ spec.Fault, p *world.Program) string {
	if !slices.Contains(p.Parts, spec.OnCheckpoint) {
		return "it has no checkpoint"
	}
	return ""
}

func lacksGroupOffsets(_ spec.Fault, p *world.Program) string {
	if !slices.ContainsFunc(p.Places, func(place history.Place) bool { return place.Name == history.Kafka }) {
		return "it keeps no position in Kafka"
	}
	return ""
}

func kill(r *run, f *fault) {
	if f.Target != spec.TargetExecutor {
		r.faults.struck(f, history.Driver)
		r.exit(history.Killed, "", f.Downtime())
	} else if e := r.victim(f); e == nil || e.dead {
		f.status.Why = fmt.Sprintf("the executor was already down at %s", spec.FormatDuration(r.now()))
	} else {
		r.faults.struck(f, e.name)
		e.kill(f.Downtime())
	}
}

// victim is the executor that the fault names, else the one that performs
// the step, else the first that has a task, else the first that is up.
func (r *run) victim(f *fault) *executor {
	executors := r.life.executors
	if f.Executor > 0 {
		return executors[f.Executor-1]
	}
	var busy, up *executor
	for _, e := range executors {
		if e.dead {
			continue
		}
		up = cmp.Or(up, e)
		for t := range r.sched.Tasks {
			if t.Local.at == e.process && t == r.sched.Current() {
				return e
			} else if t.Local.at == e.process {
				busy = cmp.Or(busy, e)
			}
		}
	}
	return cmp.Or(busy, up)
}

func stop(r *run, f *fault) {
	if r.life.stopping {
		f.status.Why = fmt.Sprintf("the driver was already stopping at %s", spec.FormatDuration(r.now()))
		return
	}
	r.faults.struck(f, history.Driver)
	r.life.stop(f.Downtime())
}

// losePower also hits the disk of a consumer that is down.
func losePower(r *run, f *fault) {
	r.faults.struck(f, history.Driver)
	if r.life != nil {
		r.exit(history.PowerLost, "", f.Downtime())
		return
	}
	r.disks.losePower()
	r.disks.survey()
}

// dropCheckpoint is an upgrade, so a driver that is running stops first.
func dropCheckpoint(r *run, f *fault) {
	r.faults.struck(f, history.Driver)
	if r.life == nil {
		r.disks.wipe()
		r.disks.survey()
		return
	}
	r.life.dropCheckpoint = true
	if !r.life.stopping {
		r.life.stop(f.Downtime())
	}
}

func corrupt(r *run, f *fault) {
	if !r.disks.corrupt(f.On) {
		f.status.Why = fmt.Sprintf("the %s held nothing at %s", f.On, spec.FormatDuration(r.now()))
		return
	}
	r.faults.struck(f, "")
	r.disks.survey()
}

func troubleBroker(r *run, f *fault) {
	k := &r.kafka
	defer k.holdRequests()()
	k.advance()
	r.faults.struck(f, "")
	heal, err := k.cluster.Inject(f.Fault)
	r.must(f.status.Fault, err)
	k.collect()
	k.notify()
	if f.Do == spec.AddPartitions {
		r.drain.troubleUntil(r.now() + r.program.Discovery)
		r.group.announce() // as a watch on the topic would
	}
	if heal == nil {
		return
	}
	until := r.now() + cmp.Or(f.For, spec.DefaultDown)
	r.drain.troubleUntil(until)
	r.sched.At(until, func() {
		defer k.holdRequests()()
		k.advance()
		r.must("healing "+f.status.Fault, heal())
		r.record(history.Event{Kind: history.Heal, Name: string(f.Do), Detail: f.status.Fault})
		k.notify()
	})
}
