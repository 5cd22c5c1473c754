package timeline

import (
	"cmp"
	"slices"

	"github.com/offsetlab/offsetlab/sim/history"
)

// A Lane is a process, or something that outlives processes.
type Lane struct {
	Name string `json:"name"`
	Role Role   `json:"role"`
	// Note says what is unusual about a place.
	Note string `json:"note,omitempty"`
	// Lives are the periods in which a process ran.
	Lives []Life `json:"lives,omitempty"`
}

// A Role is a kind of lane.
type Role string

// The roles.
const (
	Main    Role = "main"   // a driver, or an instance of a user's consumer
	Worker  Role = "worker" // an executor or a receiver, which dies with its driver
	Durable Role = "durable"
	Place   Role = "place"
)

// A Life ends with the Name of an Exit event, or else with the run.
type Life struct {
	From  float64 `json:"from"`
	Until float64 `json:"until"`
	Exit  string  `json:"exit,omitempty"`
}

// Names of lanes.
const (
	walLane      = "WAL"
	sinkLane     = "sink"
	nobodysLane  = "consumer"
	overflowLane = "others"
)

func (b *builder) addLanes() {
	var processes []string
	seen, hasWAL := map[string]bool{}, false
	for i := range b.h.Events {
		e := &b.h.Events[i]
		hasWAL = hasWAL || e.Kind == history.Block && e.Name == history.InWAL
		if name := processOf(e); name != "" && !seen[name] {
			seen[name], processes = true, append(processes, name)
		}
	}
	// The order puts instance-10 after instance-9.
	slices.SortFunc(processes, func(x, y string) int {
		return cmp.Or(cmp.Compare(roleOf(x), roleOf(y)), cmp.Compare(len(x), len(y)), cmp.Compare(x, y))
	})
	for _, name := range processes[:min(len(processes), maxProcesses)] {
		b.Lanes = append(b.Lanes, Lane{Name: name, Role: roleOf(name), Lives: b.lives(name)})
	}
	if len(processes) > maxProcesses {
		b.Lanes = append(b.Lanes, Lane{Name: overflowLane, Role: Worker})
	}
	if hasWAL {
		b.Lanes = append(b.Lanes, Lane{Name: walLane, Role: Durable})
	}
	b.Lanes = append(b.Lanes, Lane{Name: sinkLane, Role: Durable})
	for _, place := range b.h.Places {
		lane := Lane{Name: place.Name, Role: Place}
		if place.Unread {
			lane.Note = "never read"
		}
		b.Lanes = append(b.Lanes, lane)
	}
}

// processOf names the process in whose lane an event belongs, if any.
func processOf(e *history.Event) string {
	switch e.Kind {
	case history.Start, history.Exit, history.Fetch, history.Output:
		return cmp.Or(e.Actor, nobodysLane)
	case history.Assign, history.Resume, history.Block, history.Plan, history.Rollback, history.Skip, history.Abandon, history.Commit, history.Note:
		return e.Actor
	}
	return ""
}

func roleOf(process string) Role {
	if history.IsWorker(process) {
		return Worker
	}
	return Main
}

func (b *builder) lives(process string) (lives []Life) {
	alive := false
	for i := range b.h.Events {
		e := &b.h.Events[i]
		if processOf(e) != process && (e.Actor != history.Driver || roleOf(process) != Worker) {
			continue
		}
		if e.Kind == history.Start && !alive {
			alive, lives = true, append(lives, Life{From: Millis(e.At), Until: b.End})
		} else if e.Kind == history.Exit && alive {
			alive, lives[len(lives)-1].Until, lives[len(lives)-1].Exit = false, Millis(e.At), e.Name
		}
	}
	return thin(lives, func(last *Life, next Life) bool {
		last.Until, last.Exit = next.Until, next.Exit
		return true
	})
}

// lanesOf lists the lanes in which an event leaves a mark.
func (b *builder) lanesOf(e *history.Event) (lanes []int) {
	add := func(name string, roles ...Role) bool {
		i := slices.IndexFunc(b.Lanes, func(l Lane) bool { return l.Name == name && slices.Contains(roles, l.Role) })
		if i >= 0 {
			lanes = append(lanes, i)
		}
		return i >= 0
	}
	if name := processOf(e); name != "" && !add(name, Main, Worker) {
		add(overflowLane, Worker)
	}
	switch {
	case e.Kind == history.Output:
		add(sinkLane, Durable)
	case e.Kind == history.Commit, e.Kind == history.Observe:
		add(e.Name, Place)
	case e.Kind == history.Block && e.Name == history.InWAL:
		add(walLane, Durable)
	}
	return lanes
}
