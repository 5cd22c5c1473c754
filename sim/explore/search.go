package explore

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/offsetlab/offsetlab/sim/check"
	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/spec"
)

// A Plan says how far to search. The zero value tries one fault at every step.
type Plan struct {
	// Depth 2 adds a second fault at every step of the recovery from each first one.
	Depth int
	// Random is how many longer plans to draw from the whole catalogue.
	Random int
	// Shard, from 1 to Shards, takes its share of the trials. Zero Shards means all.
	Shard, Shards int
}

// Validate returns the first mistake in the plan.
func (p Plan) Validate() error {
	switch {
	case p.Depth < 0 || p.Depth > 2:
		return errors.New("the depth is 1 or 2; draw random plans for more faults")
	case p.Random < 0:
		return errors.New("the number of random plans cannot be negative")
	case p.Shards != 0 && (p.Shard < 1 || p.Shard > p.Shards):
		return fmt.Errorf("there is no shard %d of %d; shards count from 1", p.Shard, p.Shards)
	}
	return nil
}

func (p Plan) takes(i int) bool { return p.Shards == 0 || i%p.Shards == p.Shard-1 }

// pointsPerRun is how many Points of one kind span a run.
const pointsPerRun = 200

// Search runs the scenario once to list its steps, and then carries out the
// plan on top of the scenario's own faults. It returns that first run.
func (s *Session) Search(ctx context.Context, base *spec.Scenario, plan Plan) (*history.History, error) {
	root := Trial{Base: base}
	h, _, err := s.Run(ctx, root)
	if err != nil {
		return nil, err
	}
	s.Grain = max(h.Events[len(h.Events)-1].At/pointsPerRun, time.Millisecond)
	var firsts []Trial
	for i, a := range interleaved(s.Subject.Aims(h)) {
		if plan.takes(i) {
			firsts = append(firsts, root.With(a))
		}
	}
	s.planned = s.trials + len(firsts) + plan.Random/max(plan.Shards, 1)
	if err := s.Try(ctx, slices.Values(firsts)); err != nil {
		return nil, err
	}
	unvisited := func(t Trial) bool { return s.windowAt[[2]string{t.Where, t.Fault}] == nil }
	if i := slices.IndexFunc(firsts, unvisited); i >= 0 && s.untried > 0 && s.doubt == "" {
		s.doubt = fmt.Sprintf("the time ran out before every window had a trial (%s: %s)", firsts[i].Where, firsts[i].Fault)
	}
	if err := s.Try(ctx, s.randomPlans(base, plan, lastOutput(h))); err != nil || plan.Depth < 2 {
		return h, err
	}
	return h, s.deepen(ctx, firsts)
}

func lastOutput(h *history.History) time.Duration {
	for _, e := range slices.Backward(h.Events) {
		if e.Kind == history.Output {
			return e.At
		}
	}
	return h.Events[len(h.Events)-1].At
}

func (s *Session) randomPlans(base *spec.Scenario, plan Plan, span time.Duration) iter.Seq[Trial] {
	return func(yield func(Trial) bool) {
		for n := range plan.Random {
			if s.late() {
				s.undrawn = (plan.Random - n) / max(plan.Shards, 1)
				return
			}
			if plan.takes(n) && !yield(s.Subject.randomPlan(base, n, span)) {
				return
			}
		}
	}
}

// deepen repeats each first fault to list the steps of its recovery. Those
// repeats were counted once already, and are not counted again.
func (s *Session) deepen(ctx context.Context, firsts []Trial) error {
	var listErr error
	err := s.Try(ctx, func(yield func(Trial) bool) {
		for i, first := range firsts {
			if s.late() {
				s.undeepened = len(firsts) - i
				return
			}
			var h *history.History
			if h, listErr = s.Subject.Run(ctx, first.Scenario(), true); listErr != nil {
				return
			}
			for _, a := range s.Subject.inRecovery(h, first.Added[0]) {
				second := first.With(a)
				second.Where = "during recovery"
				if !yield(second) {
					return
				}
			}
		}
	})
	if err != nil {
		return err
	}
	return listErr
}

// Adds returns the first cause in another session that changes this one's
// answer: it breaks the guarantee seen here, or is a new way to lose records.
// It is shrunk, and comes with the guarantee that both sessions leave.
func (s *Session) Adds(ctx context.Context, other *Session) (*Counterexample, Guarantee, error) {
	held := seen(&s.tally)
	for _, e := range other.worstFirst() {
		newLoss := e.harm == "lost" && s.example(e.causeKey) == nil
		if newLoss || held != None && held.Forbids(e.harm) && e.outcome.Verdict != check.Inconclusive {
			err := other.shrink(ctx, []*example{e})
			return new(other.Subject.counterexample(e)), seen(&s.tally, &other.tally), err
		}
	}
	return nil, held, nil
}

// Sample runs the scenario once, and then up to n of the aims that choose
// accepts. It may also change them.
func (s *Session) Sample(ctx context.Context, base *spec.Scenario, n int, choose func(*Aim) bool) error {
	if s.late() {
		s.untried += n
		return nil
	}
	root := Trial{Base: base}
	h, _, err := s.Run(ctx, root)
	if err != nil {
		return err
	}
	var trials []Trial
	for _, a := range s.Subject.Aims(h) {
		if choose(&a) && s.Subject.applies(a.Fault) {
			trials = append(trials, root.With(a))
		}
	}
	return s.Try(ctx, func(yield func(Trial) bool) {
		for i := range min(n, len(trials)) {
			if !yield(trials[i*len(trials)/min(n, len(trials))]) {
				return
			}
		}
	})
}
