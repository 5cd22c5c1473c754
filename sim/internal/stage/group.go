package stage

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/offsetlab/offsetlab/sim/spec"
)

// group is world.Group. Of real membership it models what changes an outcome:
// a dead member holds its place until its session times out.
type group struct {
	run     *run
	members []*member // by id
	joins   int
}

type member struct {
	id      string
	process *process
	timeout time.Duration
	changed func()
}

func (g *group) Join(name string, sessionTimeout time.Duration, changed func()) string {
	g.joins++
	m := &member{name + "#" + strconv.Itoa(g.joins), g.run.task().at, sessionTimeout, changed}
	_ = g.run.steps.do(spec.StepJoin, nil, func() error {
		g.members = append(g.members, m)
		slices.SortFunc(g.members, func(a, b *member) int { return strings.Compare(a.id, b.id) })
		g.announce()
		return nil
	})
	return m.id
}

func (g *group) Leave(id string) {
	_ = g.run.steps.do("leave", nil, func() error {
		g.remove(id)
		return nil
	})
}

func (g *group) Members() []string {
	ids := make([]string, len(g.members))
	for i, m := range g.members {
		ids[i] = m.id
	}
	return ids
}

// orphan starts the session timeouts of a dead process's members.
func (g *group) orphan(p *process) {
	for _, m := range g.members {
		if m.process == p {
			g.run.drain.restartAt(g.run.now() + m.timeout)
			g.run.sched.At(g.run.now()+m.timeout, func() { g.remove(m.id) })
		}
	}
}

func (g *group) remove(id string) {
	g.members = slices.DeleteFunc(g.members, func(m *member) bool { return m.id == id })
	g.announce()
}

func (g *group) announce() {
	for _, m := range g.members {
		if !m.process.dead {
			m.changed()
		}
	}
}
