package explore

import (
	"math/rand/v2"
	"slices"
	"time"

	"github.com/offsetlab/offsetlab/sim/spec"
)

const (
	kindRandom  = "random plan"
	whereRandom = "anywhere"

	shortestPlan, longestPlan = 2, 5
)

// randomPlan returns plan number n for a scenario whose work lasts for span.
// Its faults join the scenario's own, and fire by time.
func (s *Subject) randomPlan(base *spec.Scenario, n int, span time.Duration) Trial {
	random := rand.New(rand.NewPCG(uint64(base.Seed), uint64(n)))
	plan := *base
	plan.Faults = slices.Clone(base.Faults)
	t := Trial{Base: &plan, Fault: kindRandom, Where: whereRandom, At: span}
	want := len(plan.Faults) + shortestPlan + random.IntN(longestPlan-shortestPlan+1)
	for draws := 0; len(plan.Faults) < want && draws < 20*longestPlan; draws++ {
		f := drawFault(random, base, span)
		plan.Faults = append(plan.Faults, f)
		if s.applies(f) && plan.Validate() == nil {
			t.At = min(t.At, *f.At)
		} else {
			plan.Faults = plan.Faults[:len(plan.Faults)-1]
		}
	}
	return t
}

// drawFault fills in whichever fields the catalogue gives to a random action.
func drawFault(random *rand.Rand, s *spec.Scenario, span time.Duration) spec.Fault {
	upTo := func(limit time.Duration) time.Duration {
		return time.Duration(1+random.Int64N(max(limit.Milliseconds(), 1))) * time.Millisecond
	}
	f := spec.Fault{Do: pick(random, spec.Actions()), At: new(upTo(span))}
	fields, _, parts := f.Do.Syntax()
	topic := pick(random, s.TopicNames())
	for _, field := range fields {
		switch field {
		case "target":
			if f.Do == spec.Kill {
				f.Target = pick(random, []spec.Target{"", spec.TargetExecutor})
			}
		case "down":
			f.Down = new(upTo(2 * spec.DefaultDown))
		case "on":
			f.On = pick(random, parts)
		case "for":
			f.For = upTo(2 * spec.DefaultDown)
		case "topic":
			f.Topic = topic
		case "to":
			f.To = s.Topics[topic] + 1 + random.IntN(2)
		case "below":
			records := 0
			for _, t := range s.Traffic {
				records += t.Records
			}
			f.Below = 1 + random.Int64N(int64(records/s.Topics[topic]+1))
		}
	}
	return f
}

func pick[T any](random *rand.Rand, options []T) T { return options[random.IntN(len(options))] }
