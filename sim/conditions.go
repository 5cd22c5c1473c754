package sim

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/offsetlab/offsetlab/sim/config"
	"github.com/offsetlab/offsetlab/sim/explore"
	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/spec"
	"github.com/offsetlab/offsetlab/sim/world"
)

// conditionTrials bounds the trials for each condition.
const conditionTrials = 60

// A condition is something that can be true of a real job, and that its
// settings do not show.
type condition struct {
	name, when string
	set        spec.Config
	traffic    []spec.Traffic
	choose     func(*explore.Aim) bool
}

func (sub *subject) conditions(s *spec.Scenario, first *history.History) []condition {
	p := &sub.program
	isKill := func(a *explore.Aim) bool { return a.Kind == explore.KindKill }
	all := []condition{
		{name: "lag", when: "batches take longer than the batch interval",
			set: spec.Config{"record.cost": laggingCost(p, first).String()}, choose: isKill},
		{name: "swallowed-failure", when: "a job fails and the application carries on",
			set:    spec.Config{"on.failure": "continue"},
			choose: func(a *explore.Aim) bool { return a.Fault.Do == spec.Fail && a.Fault.For > 0 }},
		{name: "early-crash", when: "it crashes before its first commit while records arrive",
			traffic: []spec.Traffic{{Topic: s.TopicNames()[0], Records: 20, At: new(time.Millisecond), Over: p.Interval}},
			choose:  func(a *explore.Aim) bool { return isKill(a) && a.At <= p.Interval }},
		{name: "dropped-checkpoint", when: "its checkpoint is dropped, as in an upgrade",
			choose: func(a *explore.Aim) bool {
				a.Fault.Do = spec.DropCheckpoint
				return a.Kind == explore.KindStop
			}},
	}
	if sub.isRateLimited() {
		// A real job's limit is far above a scenario's traffic, so it is scaled down until it binds.
		topic := s.TopicNames()[0]
		records := min(4*int(p.Interval/time.Second+1)*s.Topics[topic], 100_000)
		all = append(all, condition{name: "backlog", when: "more records wait than the rate limit lets into a batch",
			set:     spec.Config{partitionRate: "1"},
			traffic: []spec.Traffic{{Topic: topic, Records: records, At: new(p.Interval / 2)}}, choose: isKill})
	}
	return all
}

const partitionRate = "spark.streaming.kafka.maxRatePerPartition"

func (sub *subject) isRateLimited() bool {
	return slices.ContainsFunc(sub.settings.Effective(), func(s config.Setting) bool {
		return s.Name == partitionRate && s.Value != "0" ||
			s.Name == "spark.streaming.backpressure.enabled" && strings.EqualFold(s.Value, "true")
	})
}

// laggingCost is a record.cost at which an average batch takes about three intervals.
func laggingCost(p *world.Program, h *history.History) time.Duration {
	batches, records := 0, 0
	for _, step := range h.Steps {
		if step.Records > 0 {
			batches, records = batches+1, records+step.Records
		}
	}
	cost := 3 * p.Interval * time.Duration(p.Executors) / time.Duration(max(records/max(batches, 1), 1))
	return max(cost.Round(time.Microsecond), p.RecordCost)
}

// tryConditions adds to result each condition that changes the answer.
func (sub *subject) tryConditions(ctx context.Context, s *spec.Scenario, first *history.History, main *explore.Session, result *explore.Result) error {
	for _, c := range sub.conditions(s, first) {
		variant := *sub
		variant.layers = append(slices.Clip(sub.layers), config.Layer{Source: c.name, Values: c.set})
		if !variant.declares(c.set) {
			continue
		}
		if err := variant.build(); err != nil {
			return err
		}
		base := *s
		base.Traffic = slices.Concat(s.Traffic, c.traffic)
		session := &explore.Session{Subject: variant.explorable(), Deadline: main.Deadline, Halt: main.Halt}
		if err := session.Sample(ctx, &base, conditionTrials, c.choose); err != nil {
			return err
		}
		example, guarantee, err := main.Adds(ctx, session)
		if err != nil {
			return err
		}
		if tried := session.Result(); example != nil {
			result.Conditions = append(result.Conditions, explore.Condition{
				Name: c.name, When: c.when, Trials: tried.Trials, Guarantee: guarantee, Counterexample: *example})
		} else if tried.Untried > 0 {
			result.NotTried = append(result.NotTried, "what happens if "+c.when+": the time ran out")
		}
	}
	return nil
}

func (sub *subject) declares(set spec.Config) bool {
	for name := range set {
		if !slices.ContainsFunc(sub.consumer.Keys, func(k config.Key) bool { return k.Name == name }) {
			return false
		}
	}
	return true
}
