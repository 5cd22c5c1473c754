package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/offsetlab/offsetlab/conformance/internal/spark"
	"github.com/offsetlab/offsetlab/sim"
	"github.com/offsetlab/offsetlab/sim/check"
	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/spec"
)

// A pair is one consumer in one scenario, on the simulator and on Spark.
type pair struct {
	scenario  *spec.Scenario
	consumer  spark.Consumer
	simulated sim.Result

	measured     sim.Result
	sparkVersion string
	err          error // why nothing was measured
}

// How a pair can agree.
const (
	exactly   = "exactly"
	inVerdict = "in verdict"
)

// harms are the counts that are compared. Order is not among them: parallel
// tasks finish in any order.
var harms = []string{"lost", "stalled", "expired", "duplicated", "phantom"}

func (p *pair) measure(ctx context.Context, lab spark.Lab, parent string) error {
	dir, err := os.MkdirTemp(parent, "run-")
	if err != nil {
		return err
	}
	result, err := lab.Run(ctx, dir, p.consumer)
	if err != nil {
		return err
	}
	p.measured, p.sparkVersion = sim.Judge(p.simulated.Consumer, p.scenario, result.History), result.SparkVersion
	return os.Rename(dir, dir+"-"+p.scenario.Name)
}

// fixedInput reports whether the scenario, and not the speed of a machine,
// decides which records each batch gets.
func fixedInput(s *spec.Scenario) bool {
	for _, t := range s.Traffic {
		if t.Over > 0 {
			return false
		}
	}
	return true
}

// difference says why the pair does not agree, or is empty.
func (p *pair) difference() string {
	measured, model := &p.measured, &p.simulated
	switch {
	case p.err != nil:
		return p.err.Error()
	case measured.Verdict == check.Inconclusive:
		return "the run on Spark was inconclusive: " + strings.Join(measured.Notes, "; ")
	case missedFault(measured.Faults):
		return "a fault never fired on Spark"
	case measured.Verdict != model.Verdict:
		return "the verdicts differ"
	case measured.Unmet != "":
		return "Spark does not meet the file's expectation:\n" + measured.Unmet
	case !fixedInput(p.scenario):
		return ""
	case summary(measured) != summary(model):
		return "the counts differ"
	}
	onSpark, simulated := copies(measured.History), copies(model.History)
	for stream, partition := range measured.History.Streams {
		for seq := range measured.Produced {
			if id := history.NewID(stream, seq); onSpark[id] != simulated[id] {
				return fmt.Sprintf("record %d of %v was output %d times by Spark and %d by the simulator", seq, partition, onSpark[id], simulated[id])
			}
		}
	}
	return ""
}

func missedFault(faults []history.FaultStatus) bool {
	return slices.ContainsFunc(faults, func(f history.FaultStatus) bool { return f.State == history.Missed })
}

// copies counts how often each record was output. In a crash loop that depends
// on when the run gives up, so there it counts no further than two.
func copies(h *history.History) map[history.ID]int {
	count, most := map[history.ID]int{}, math.MaxInt
	if h.Events[len(h.Events)-1].Name == history.CrashLoop {
		most = 2
	}
	for _, e := range h.Events {
		if e.Kind != history.Output {
			continue
		}
		for _, span := range e.IDs {
			for id := span.From; id < span.Until; id++ {
				count[id] = min(count[id]+1, most)
			}
		}
	}
	return count
}

func (p *pair) agreement() string {
	switch {
	case p.err != nil:
		return "NOT MEASURED"
	case p.difference() != "":
		return "NO"
	case fixedInput(p.scenario):
		return exactly
	}
	return inVerdict
}

// summary is a verdict and the counts that are not zero.
func summary(r *sim.Result) string {
	var counts []string
	for _, name := range harms {
		if n := r.Count(name); n > 0 {
			counts = append(counts, fmt.Sprintf("%d %s", n, name))
		}
	}
	return strings.TrimSuffix(string(r.Verdict)+": "+strings.Join(counts, ", "), ": ")
}

// report prints a Markdown table and what went wrong. Unless every pair
// agrees, it returns errDisagreed.
func report(w io.Writer, pairs []*pair, kafkaVersion string) error {
	fmt.Fprintln(w, "| Case | Consumer | Records | Spark | Simulator | Agree |\n|---|---|--:|---|---|---|")
	var differences []string
	sparkVersion := "did not run"
	for _, p := range pairs {
		fmt.Fprintf(w, "| %s | %s | %d | %s | %s | %s |\n", p.scenario.Name, p.simulated.Consumer, p.simulated.Produced,
			summary(&p.measured), summary(&p.simulated), p.agreement())
		if difference := p.difference(); difference != "" {
			differences = append(differences, fmt.Sprintf("\n%s, %s: %s\n", p.scenario.Name, p.simulated.Consumer, difference))
		}
		sparkVersion = cmp.Or(p.sparkVersion, sparkVersion)
	}
	fmt.Fprintf(w, "\n%d of %d agree (Spark %s, Kafka %s).\n%s", len(pairs)-len(differences), len(pairs),
		sparkVersion, kafkaVersion, strings.Join(differences, ""))
	if len(differences) > 0 {
		return errDisagreed
	}
	return nil
}
