package explore

import (
	"slices"
	"strings"
	"time"

	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/spec"
)

// An edge is the beginning or the end of a step.
type edge struct {
	*history.Step
	number int // of the step, from 1
	after  bool
	where  string
}

func (e edge) order() int {
	if e.after {
		return e.Closes
	}
	return e.Opens
}

func (e edge) at() time.Duration {
	if e.after {
		return e.Until
	}
	return e.At
}

var namedSteps = spec.Steps()

func named(step *history.Step) bool {
	return slices.Contains(namedSteps, spec.Step(step.Name)) || strings.HasPrefix(step.Name, spec.PointPrefix)
}

// aim gives a fault this edge as its trigger, by name where the step has one.
func (e edge) aim(kind string, f spec.Fault) Aim {
	step := spec.AnyStep
	f.Nth = e.number
	if named(e.Step) {
		step, f.Nth = spec.Step(e.Name), e.Nth
	}
	if e.after {
		f.After = step
	} else {
		f.Before = step
	}
	return Aim{Fault: f, Kind: kind, Where: e.where, At: e.at(), edge: e.order()}
}

// edgesOf lists a run's edges in order, each with its phase.
func edgesOf(h *history.History) []edge {
	edges := make([]edge, 0, 2*len(h.Steps))
	for i := range h.Steps {
		edges = append(edges, edge{Step: &h.Steps[i], number: i + 1})
		if h.Steps[i].Closes > 0 {
			edges = append(edges, edge{Step: &h.Steps[i], number: i + 1, after: true})
		}
	}
	slices.SortStableFunc(edges, func(a, b edge) int { return a.order() - b.order() })
	namePhases(edges, firstSafeStep(h))
	return edges
}

// milestone reports whether phases are named after a step.
func milestone(step *history.Step) bool {
	name := spec.Step(step.Name)
	return named(step) && name != spec.StepJoin && name != spec.StepPlan &&
		(step.Within == "" || step.Within == string(spec.StepPlan))
}

// firstSafeStep names the step before whose first occurrence a restart finds
// nothing to go on, if that is a danger of its own for this consumer.
func firstSafeStep(h *history.History) string {
	has := func(name spec.Step) bool {
		return slices.ContainsFunc(h.Steps, func(s history.Step) bool { return s.Name == string(name) })
	}
	unread := slices.Contains(h.Places, history.Place{Name: history.Checkpoint, Unread: true})
	switch {
	case has(spec.StepCheckpoint) && !unread:
		return string(spec.StepCheckpoint)
	case h.Reset == history.FromLatest && has(spec.StepCommit):
		return string(spec.StepCommit)
	}
	return ""
}

func namePhases(edges []edge, awaited string) {
	var open []*history.Step
	var last string
	var unnamed []*edge // waiting for the next milestone
	name := func(e *edge) {
		open = slices.DeleteFunc(open, func(s *history.Step) bool { return s.Closes == 0 && s.At < e.at() })
		switch {
		case awaited != "":
			e.where = "before the first " + awaited
		case slices.ContainsFunc(open, func(s *history.Step) bool { return s.Name == string(spec.StepOutput) }):
			e.where = "during output"
		case len(open) > 0:
			e.where = "during " + open[len(open)-1].Name
		default:
			unnamed = append(unnamed, e)
		}
	}
	settle := func(next string) {
		for _, e := range unnamed {
			e.where = between(last, next)
		}
		unnamed = unnamed[:0]
	}
	for i := range edges {
		e := &edges[i]
		if e.after && milestone(e.Step) {
			open, last = slices.DeleteFunc(open, func(s *history.Step) bool { return s == e.Step }), e.Name
			if e.Name == awaited {
				awaited = ""
			}
		}
		name(e)
		if !e.after && milestone(e.Step) {
			settle(e.Name)
			open = append(open, e.Step)
		}
	}
	settle("")
}

func between(last, next string) string {
	switch {
	case last == "" && next == "":
		return "at the start"
	case last == "":
		return "before the first " + next
	case next == "":
		return "after the last " + last
	case last == next:
		return "between one " + last + " and the next"
	}
	return "between " + last + " and " + next
}

// crashPoints groups the edges at which a crash would find the same world:
// those with neither time nor an operation between them. A fetch is no such
// operation, since it changes nothing that outlives a crash.
func crashPoints(edges []edge) (points [][]edge) {
	changesNothing := map[string]bool{string(spec.StepFetch): true}
	for _, e := range edges {
		changesNothing[e.Within] = true // but for the steps inside it
	}
	from := 0
	for i := 1; i <= len(edges); i++ {
		if i == len(edges) || edges[i].at() != edges[i-1].at() || edges[i].after && !changesNothing[edges[i].Name] {
			points, from = append(points, edges[from:i]), i
		}
	}
	return points
}

// clearest picks the edge of a crash point that reads best in a scenario.
func clearest(point []edge) edge {
	for _, e := range slices.Backward(point) {
		if e.after && named(e.Step) && (e.Name != string(spec.StepFetch) || e == point[0]) {
			return e
		}
	}
	return point[max(0, slices.IndexFunc(point, func(e edge) bool { return named(e.Step) }))]
}
