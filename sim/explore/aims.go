package explore

import (
	"slices"
	"strings"
	"time"

	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/spec"
)

// Kinds of Aim. Those on a part are named after it: "sink error", "sink
// outage", "sink reply lost".
const (
	KindKill         = "kill"
	KindExecutorKill = "executor kill"
	KindPowerLoss    = "power loss"
	KindStop         = "graceful stop"
)

// outage outlasts every retry, where one error would be retried away.
const outage = 2 * time.Second

var (
	killDriver   = spec.Fault{Do: spec.Kill}
	killExecutor = spec.Fault{Do: spec.Kill, Target: spec.TargetExecutor}
	stopDriver   = spec.Fault{Do: spec.Stop}
	losePower    = spec.Fault{Do: spec.PowerLoss}
)

// Aims lists every fault that is worth adding to the run of a history, which
// must list its steps. Each kind comes in the order of the run.
func (s *Subject) Aims(h *history.History) []Aim {
	edges := edgesOf(h)
	unsynced := false
	var aims []Aim
	for _, point := range crashPoints(edges) {
		e := clearest(point)
		aims = append(aims, e.aim(KindKill, killDriver), e.aim(KindStop, stopDriver))
		for _, e := range point {
			if e.after {
				unsynced = e.Unsynced
			}
		}
		if unsynced { // otherwise a power loss is the same as a kill
			aims = append(aims, e.aim(KindPowerLoss, losePower))
		}
		for i, first := range point {
			same := func(e edge) bool { return e.Actor == first.Actor }
			if strings.HasPrefix(first.Actor, history.Executor) && slices.IndexFunc(point, same) == i {
				own := slices.DeleteFunc(slices.Clone(point), func(e edge) bool { return !same(e) })
				aims = append(aims, clearest(own).aim(KindExecutorKill, killExecutor))
			}
		}
	}
	for _, e := range edges {
		if !e.after && e.Part != "" {
			aims = append(aims, errorsAt(e)...)
		}
		if !e.after && e.Records > 1 {
			aims = append(aims, midOutput(e)...)
		}
	}
	return slices.DeleteFunc(aims, func(a Aim) bool { return !s.applies(a.Fault) })
}

func errorsAt(e edge) []Aim {
	if milestone(e.Step) {
		e.where = "during " + e.Name
	}
	on := spec.Part(e.Part)
	return []Aim{
		e.aim(e.Part+" error", spec.Fault{Do: spec.Fail, On: on, Times: 1}),
		e.aim(e.Part+" outage", spec.Fault{Do: spec.Fail, On: on, For: outage}),
		e.aim(e.Part+" reply lost", spec.Fault{Do: spec.LoseReply, On: on, Times: 1}),
	}
}

// midOutput aims at the middle of a batch, which is inside its writes.
func midOutput(e edge) []Aim {
	aims := []Aim{
		{Kind: KindKill, Fault: killDriver},
		{Kind: KindStop, Fault: stopDriver},
		{Kind: KindExecutorKill, Fault: killExecutor},
		{Kind: "sink error", Fault: spec.Fault{Do: spec.Fail, On: spec.OnSink, Times: 1}},
	}
	for i := range aims {
		a := &aims[i]
		a.Fault.During, a.Fault.Nth, a.Fault.Records = spec.StepOutput, e.Nth, e.Records/2
		a.Where, a.At, a.edge = "during output", (e.At+e.Until)/2, e.Opens
	}
	return aims
}

// inRecovery lists the aims that fall after a first fault, and no later than
// the first position stored after the first output that follows any restart.
func (s *Subject) inRecovery(h *history.History, first Aim) []Aim {
	from := first.At
	for _, e := range h.Events {
		if e.Kind == history.Start && e.Name == "" && e.At > first.At {
			from = e.At
			break
		}
	}
	const stepsWithNoOutput = 20
	until, seen, output := first.edge, 0, 0
	for _, step := range h.Steps {
		if step.Opens <= first.edge || step.At < from {
			continue
		}
		name := spec.Step(step.Name)
		seen++
		if output > 0 || seen <= stepsWithNoOutput || name == spec.StepOutput {
			until = max(until, step.Opens, step.Closes)
		}
		if output > 0 && step.Opens > output && (name == spec.StepCommit || name == spec.StepCheckpoint) {
			break
		}
		if output == 0 && name == spec.StepOutput {
			output = step.Closes
		}
	}
	return slices.DeleteFunc(s.Aims(h), func(a Aim) bool { return a.edge <= first.edge || a.edge > until })
}

// interleaved deals aims out window by window, so that any first part of
// them is a fair sample.
func interleaved(aims []Aim) []Aim {
	type ranked struct {
		Aim
		rank int
	}
	counts, all := map[[2]string]int{}, make([]ranked, len(aims))
	for i, a := range aims {
		all[i] = ranked{a, counts[[2]string{a.Kind, a.Where}]}
		counts[[2]string{a.Kind, a.Where}]++
	}
	slices.SortStableFunc(all, func(a, b ranked) int { return a.rank - b.rank })
	dealt := make([]Aim, len(all))
	for i := range all {
		dealt[i] = all[i].Aim
	}
	return dealt
}
