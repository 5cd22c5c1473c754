package scenarios_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/offsetlab/offsetlab/scenarios"
	"github.com/offsetlab/offsetlab/sim"
	"github.com/offsetlab/offsetlab/sim/spec"
)

// Run a built-in scenario.
func Example() {
	s, err := scenarios.Load("auto-commit-rate-limit")
	if err != nil {
		log.Fatal(err)
	}
	report, err := sim.Run(context.Background(), s, scenarios.Consumers(), sim.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Results[0].Causes[0].Text)
	// Output:
	// orders/0 120-699 lost: Kafka held offset 700 from 4s, when output had reached 30; the driver was killed at 9.3s and resumed at 700
}

// Write a scenario in Go.
func Example_literal() {
	s := &spec.Scenario{
		Topics:  map[string]int{"orders": 2},
		Traffic: []spec.Traffic{{Topic: "orders", Records: 100, At: new(time.Second)}},
		Faults:  []spec.Fault{{Do: spec.Kill, During: spec.StepOutput, Records: 7}},
	}
	report, err := sim.Run(context.Background(), s, scenarios.Consumers(), sim.Options{Consumers: []string{"direct-store", "direct-atomic"}})
	if err != nil {
		log.Fatal(err)
	}
	for _, r := range report.Results {
		fmt.Println(r.Consumer, r.Verdict, r.Duplicated)
	}
	// Output:
	// direct-store duplicates 7
	// direct-atomic clean 0
}

// Crash a consumer at every step.
func Example_explore() {
	s, err := scenarios.Load("no-fault")
	if err != nil {
		log.Fatal(err)
	}
	options := sim.ExploreOptions{Options: sim.Options{Consumers: []string{"direct-store"}}}
	report, err := sim.Explore(context.Background(), s, scenarios.Consumers(), options)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Results[0].Guarantee)
	// Output: at-least-once
}
