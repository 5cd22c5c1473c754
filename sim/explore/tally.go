package explore

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/offsetlab/offsetlab/sim/check"
	"github.com/offsetlab/offsetlab/sim/history"
)

// BySeverity lists a trial's possible verdicts, the worst first.
var BySeverity = []check.Verdict{check.Loses, check.Phantoms, check.Stalls, check.Expires, check.Inconclusive, check.Duplicates, check.Clean}

// harmsBySeverity orders counterexamples.
var harmsBySeverity = []string{"lost", "phantom", "stalled", "duplicated", "expired"}

// tally is the sum of a session's trials.
type tally struct {
	trials int
	// A deadline leaves trials untried, random plans undrawn, and first faults with no second.
	untried, undrawn, undeepened int

	fired, owed bool
	verdicts    map[check.Verdict]int
	doubt       string // the first reason why a trial was inconclusive

	findings map[findingKey]check.Finding
	windows  []*Window
	windowAt map[[2]string]*Window
	points   map[pointKey]*Point
	examples []*example
}

type findingKey struct {
	kind  check.FindingKind
	place string
	history.Partition
}

type pointKey struct {
	fault string
	slot  time.Duration
}

// An example is the first trial with some cause.
type example struct {
	causeKey
	*judged
	seen int
}

func (t *tally) add(j *judged, grain time.Duration) {
	t.trials++
	if t.trials == 1 {
		t.verdicts, t.findings = map[check.Verdict]int{}, map[findingKey]check.Finding{}
		t.windowAt, t.points = map[[2]string]*Window{}, map[pointKey]*Point{}
	}
	verdict := j.outcome.Verdict
	t.verdicts[verdict]++
	t.fired, t.owed = t.fired || j.fired, t.owed || j.outcome.Owed > 0
	if verdict == check.Inconclusive && t.doubt == "" && len(j.outcome.Notes) > 0 {
		t.doubt = fmt.Sprintf("with %v, %s", j.Trial, j.outcome.Notes[0])
	}
	for _, f := range j.outcome.Findings {
		if key := (findingKey{f.Kind, f.Place, f.Partition}); t.findings[key].Kind == "" {
			t.findings[key] = f
		}
	}
	t.addCauses(j)
	if j.Fault != "" {
		t.addToWindow(j)
		t.addToPoint(j, grain)
	}
}

func (t *tally) addCauses(j *judged) {
	var counted []causeKey
	for key := range j.causes {
		if slices.Contains(counted, key) {
			continue
		}
		counted = append(counted, key)
		if e := t.example(key); e != nil {
			e.seen++
		} else {
			t.examples = append(t.examples, &example{key, j, 1})
		}
	}
}

func (t *tally) example(key causeKey) *example {
	if i := slices.IndexFunc(t.examples, func(e *example) bool { return e.causeKey == key }); i >= 0 {
		return t.examples[i]
	}
	return nil
}

func (t *tally) addToWindow(j *judged) {
	w := t.windowAt[[2]string{j.Where, j.Fault}]
	if w == nil {
		w = &Window{Where: j.Where, Fault: j.Fault, Verdicts: map[check.Verdict]int{}}
		t.windowAt[[2]string{j.Where, j.Fault}], t.windows = w, append(t.windows, w)
	}
	w.Trials++
	if j.outcome.Verdict != check.Clean {
		w.Verdicts[j.outcome.Verdict]++
	}
}

func (t *tally) addToPoint(j *judged, grain time.Duration) {
	key := pointKey{j.Fault, j.At.Truncate(grain)}
	p := t.points[key]
	if p == nil {
		p = &Point{Fault: j.Fault}
		t.points[key] = p
	}
	p.Trials++
	if p.Trials == 1 || slices.Index(BySeverity, j.outcome.Verdict) < slices.Index(BySeverity, p.Verdict) {
		p.At, p.Verdict, p.Where, p.Example = j.At, j.outcome.Verdict, j.Where, j.String()
	}
}

// Broken reports whether a trial so far did harm that a promise forbids.
func (t *tally) Broken(promise Guarantee) bool {
	return slices.ContainsFunc(t.examples, func(e *example) bool { return promise.Forbids(e.harm) })
}

// seen is the strongest guarantee that none of the tallies contradicts.
func seen(tallies ...*tally) Guarantee {
	for _, g := range []Guarantee{ExactlyOnce, AtLeastOnce, AtMostOnce} {
		if !slices.ContainsFunc(tallies, func(t *tally) bool { return t.Broken(g) }) {
			return g
		}
	}
	return None
}

// Result sums up the trials so far. doubts are reasons, beyond the trials'
// own, why they cannot vouch for a consumer that lost nothing.
func (s *Session) Result(doubts ...string) Result {
	r := Result{
		Consumer: s.Subject.Name, Trials: s.trials, Guarantee: seen(&s.tally), Verdicts: maps.Clone(s.verdicts), Untried: s.untried + s.undrawn,
		Findings: []check.Finding{}, Windows: []Window{}, Counterexamples: []Counterexample{}, NotTried: []string{},
	}
	r.Notes = slices.Clone(doubts)
	if s.doubt != "" {
		r.Notes = append(r.Notes, s.doubt)
	}
	doubted := len(r.Notes) > 0 && !s.Broken(AtLeastOnce)
	switch {
	case !s.owed:
		r.Notes = append(r.Notes, "no record was owed: with auto.offset.reset at latest, traffic needs an `at`")
	case !s.fired:
		r.Notes = append(r.Notes, "no fault fired")
	}
	if doubted || !s.owed || !s.fired {
		r.Guarantee = Inconclusive
	}

	if r.Untried > 0 {
		r.NotTried = append(r.NotTried, fmt.Sprintf("%d more trials: the time ran out", r.Untried))
	}
	if s.undeepened > 0 {
		r.NotTried = append(r.NotTried, fmt.Sprintf("a second fault after %d of the first ones: the time ran out", s.undeepened))
	}

	r.Findings = slices.AppendSeq(r.Findings, maps.Values(s.findings))
	slices.SortFunc(r.Findings, func(a, b check.Finding) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Place, b.Place), a.Compare(b.Partition))
	})
	for _, w := range s.windows {
		r.Windows = append(r.Windows, Window{w.Where, w.Fault, w.Trials, maps.Clone(w.Verdicts)})
	}
	for _, p := range s.points {
		r.Points = append(r.Points, *p)
	}
	slices.SortFunc(r.Points, func(a, b Point) int { return cmp.Or(cmp.Compare(a.Fault, b.Fault), cmp.Compare(a.At, b.At)) })
	for _, e := range s.worstFirst() {
		r.Counterexamples = append(r.Counterexamples, s.Subject.counterexample(e))
	}
	return r
}

func (t *tally) worstFirst() []*example {
	return slices.SortedStableFunc(slices.Values(t.examples), func(a, b *example) int {
		return slices.Index(harmsBySeverity, a.harm) - slices.Index(harmsBySeverity, b.harm)
	})
}
