package grader

import (
	"github.com/offsetlab/offsetlab/sim/check"
	"github.com/offsetlab/offsetlab/sim/simtest"
	"github.com/offsetlab/offsetlab/sim/spec"
)

// A rule is what an exercise demands of a consumer in the standard suite.
type rule struct {
	promise simtest.Promise
	// bug is the mechanism that the exercise is about. It fails the exercise even
	// if the promise allows it, and is shown in preference to any other.
	bug string
	// scenario, if there is one, is tried as well.
	scenario *spec.Scenario
}

var rules = map[string]rule{
	"01-commit-first":       {promise: simtest.AtLeastOnce, bug: check.CommitBeforeOutput},
	"02-memory-queue":       {promise: simtest.AtLeastOnce, bug: check.CommitBeforeOutput},
	"03-off-by-one":         {promise: simtest.AtLeastOnce, bug: check.PositionOneShort},
	"04-worker-pool":        {promise: simtest.AtLeastOnce, bug: check.CommitBeforeOutput},
	"05-greedy-auto-commit": {promise: simtest.AtLeastOnce, bug: check.CommitBeforeOutput},
	"06-latest":             {promise: simtest.AtLeastOnce, bug: check.ResetToLatest},
	"07-swallowed-error":    {promise: simtest.AtLeastOnce, bug: check.CommitWithoutOutput},
	"08-poison":             {promise: simtest.AtLeastOnce, bug: check.CrashLoop, scenario: onePoisonedOrder},
	"09-two-writes":         {promise: simtest.ExactlyOnce, bug: check.ResetToEarliest},
	"10-seen-before":        {promise: simtest.ExactlyOnce, bug: check.OutputBeforeCommit},
	"11-rebalance":          {promise: simtest.AtLeastOnce, bug: check.CommitWithoutOutput},
	"12-aborted":            {promise: simtest.ExactlyOnce, bug: check.AbortedOutput},
	"13-commit-on-close":    {promise: simtest.AtLeastOnce, bug: check.CommitBeforeOutput},
}

var onePoisonedOrder = &spec.Scenario{
	Name:    "one-poisoned-order",
	Topics:  map[string]int{"orders": 1},
	Traffic: []spec.Traffic{{Topic: "orders", Records: 10, Poison: new(4)}},
}

// poisoned counts the records of a scenario that no sink accepts.
func poisoned(s *spec.Scenario) (records int64) {
	for _, traffic := range s.Traffic {
		if traffic.Poison != nil {
			records++
		}
	}
	return records
}
