package explore

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"time"

	"github.com/offsetlab/offsetlab/sim/check"
	"github.com/offsetlab/offsetlab/sim/spec"
)

// Bounds on the work of shrinking one counterexample.
const (
	shrinkRuns    = 2000
	shrinkRecords = 5_000_000
	// When the traffic changes, a fault is aimed anew. The last one tries so
	// many places, and each one before it fewer.
	lastAims, earlierAims = 40, 4
)

// Shrink makes each counterexample as small as it can, in records, partitions
// and faults, while it keeps its cause. It suits subjects whose runs repeat.
func (s *Session) Shrink(ctx context.Context) error { return s.shrink(ctx, s.examples) }

func (s *Session) shrink(ctx context.Context, examples []*example) error {
	return inOrder(ctx, cmp.Or(s.Workers, runtime.GOMAXPROCS(0)), slices.Values(examples),
		func(ctx context.Context, e *example) (struct{}, error) {
			k := shrinker{ctx: ctx, session: s, example: e}
			for k.pass() {
				continue
			}
			return struct{}{}, k.err
		}, func(struct{}) {})
}

type shrinker struct {
	ctx     context.Context
	session *Session
	*example
	runs, records int
	err           error
}

// pass tries each way to be smaller, and reports whether any worked.
func (k *shrinker) pass() bool {
	before := k.judged
	for i := len(k.Base.Traffic) - 1; i >= 0; i-- {
		if !k.change(func(s *spec.Scenario) { s.Traffic = slices.Delete(s.Traffic, i, i+1) }) {
			k.fewerRecords(i)
		}
	}
	for i := len(k.Added) - 1; i >= 0; i-- {
		k.adopt(k.Base, slices.Delete(slices.Clone(k.Added), i, i+1))
	}
	for i := len(k.Base.Faults) - 1; i >= 0; i-- {
		if !k.change(func(s *spec.Scenario) { s.Faults = slices.Delete(s.Faults, i, i+1) }) && k.Base.Faults[i].Nth > 1 {
			k.change(func(s *spec.Scenario) { s.Faults[i].Nth = 1 })
		}
	}
	for _, topic := range k.Base.TopicNames() {
		if !k.change(func(s *spec.Scenario) { delete(s.Topics, topic) }) {
			k.fewerPartitions(topic)
		}
	}
	return k.judged != before
}

func (k *shrinker) fewerPartitions(topic string) {
	least(k.Base.Topics[topic], func(n int) bool {
		return k.change(func(s *spec.Scenario) {
			s.Topics[topic] = n
			for i, t := range s.Traffic {
				if t.Topic == topic && t.Partition != nil && *t.Partition >= n {
					s.Traffic[i].Partition = new(n - 1)
				}
			}
		})
	})
}

// fewerRecords cuts a run of traffic short, then thins it, then sends it at once.
func (k *shrinker) fewerRecords(i int) {
	for _, keepRate := range []bool{true, false} {
		was := k.Base.Traffic[i]
		if was.Over == 0 && !keepRate {
			return
		}
		least(was.Records, func(n int) bool {
			return k.change(func(s *spec.Scenario) {
				t := &s.Traffic[i]
				t.Records = n
				if keepRate {
					t.Over = timeFor(was, n)
				}
				if t.Poison != nil {
					t.Poison = new(min(*t.Poison, n-1))
				}
			})
		})
	}
	was := k.Base.Traffic[i]
	if was.Over == 0 {
		return
	}
	if k.change(func(s *spec.Scenario) { s.Traffic[i].Over = 0 }) || was.Records <= 1 {
		return
	}
	// Perhaps only the last record counts, and the others just delay it.
	last := timeFor(was, was.Records-1)
	if was.At != nil {
		last += *was.At
	}
	k.change(func(s *spec.Scenario) { s.Traffic[i].Records, s.Traffic[i].Over, s.Traffic[i].At = 1, 0, &last })
}

// timeFor is how long so many records take at the traffic's rate.
func timeFor(t spec.Traffic, records int) time.Duration {
	return (t.Over / time.Duration(t.Records) * time.Duration(records)).Round(time.Millisecond)
}

// least searches for the smallest n below known that works. It starts small,
// since small runs are cheap.
func least(known int, works func(n int) bool) {
	failed := 0
	for n := 1; n < known; n *= 2 {
		if works(n) {
			known = n
		} else {
			failed = n
		}
	}
	for failed+1 < known {
		if n := (failed + known) / 2; works(n) {
			known = n
		} else {
			failed = n
		}
	}
}

func (k *shrinker) change(edit func(*spec.Scenario)) bool {
	base := k.Base.Clone()
	edit(base)
	return base.Validate() == nil && k.adopt(base, k.Added)
}

// adopt takes on a smaller trial if it has the cause, as it is or with its
// added faults aimed anew.
func (k *shrinker) adopt(base *spec.Scenario, added []Aim) bool {
	if len(added) == 1 { // aimed anew, so that its window is known
		return k.aimAnew(Trial{Base: base}, added)
	}
	t := Trial{Base: base}
	if k.Fault == kindRandom && len(base.Faults) > 0 { // a random plan is part of its base
		t.Fault, t.Where, t.At = k.Fault, k.Where, k.At
	}
	for _, a := range added {
		t = t.With(a)
	}
	return k.accept(t) || len(added) > 0 && k.aimAnew(Trial{Base: base}, added)
}

// aimAnew tries faults of the same kinds, in the same phases first, or plain kills.
func (k *shrinker) aimAnew(t Trial, like []Aim) bool {
	if len(like) == 0 {
		return k.accept(t)
	}
	j := k.run(t, true)
	if j == nil {
		return false
	}
	aims := slices.DeleteFunc(k.session.Subject.Aims(j.history), func(a Aim) bool {
		return a.Kind != like[0].Kind && a.Kind != KindKill || len(t.Added) > 0 && a.edge <= t.Added[len(t.Added)-1].edge
	})
	aims = interleaved(aims)
	if same := slices.IndexFunc(aims, func(a Aim) bool { return a.Fault == like[0].Fault }); same > 0 {
		aims[0], aims[same] = aims[same], aims[0]
	}
	alike := slices.DeleteFunc(slices.Clone(aims), func(a Aim) bool { return a.Kind != like[0].Kind || a.Where != like[0].Where })
	tries := earlierAims
	if len(like) == 1 {
		tries = lastAims
	}
	alike = alike[:min(len(alike), tries/2)]
	others := slices.DeleteFunc(aims, func(a Aim) bool { return slices.Contains(alike, a) })
	aims = slices.Concat(alike, others)
	return slices.ContainsFunc(aims[:min(len(aims), tries)], func(a Aim) bool { return k.aimAnew(t.With(a), like[1:]) })
}

func (k *shrinker) accept(t Trial) bool {
	j := k.run(t, false)
	if j == nil || j.outcome.Verdict == check.Inconclusive || j.cause(k.causeKey) == nil {
		return false
	}
	k.judged = j
	return true
}

// run returns nil once the work is used up, or after an error.
func (k *shrinker) run(t Trial, steps bool) (j *judged) {
	if k.err != nil || k.runs >= shrinkRuns || k.records >= shrinkRecords || k.session.late() {
		return nil
	}
	k.runs++
	for _, traffic := range t.Base.Traffic {
		k.records += traffic.Records
	}
	j, k.err = k.session.Subject.judge(k.ctx, t, steps)
	return j
}
