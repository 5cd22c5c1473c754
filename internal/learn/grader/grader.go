// Package grader judges a student's consumer by what it does in simtest's
// trials. It runs in the workspace, in a test binary built with -tags synctests.
package grader

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/offsetlab/offsetlab/internal/learn/verdict"
	"github.com/offsetlab/offsetlab/sim/check"
	"github.com/offsetlab/offsetlab/sim/explore"
	"github.com/offsetlab/offsetlab/sim/harness"
	"github.com/offsetlab/offsetlab/sim/simtest"
)

// Mechanisms of failures that break no promise.
const (
	NeedlessSkip   = "needless-skip"   // a good record was dead-lettered
	NeedlessRepeat = "needless-repeat" // a restart when idle repeated records
)

// Check fails the test unless the consumer passes the exercise.
func Check(t *testing.T, exercise string, consumer simtest.Consumer) {
	t.Helper()
	if v := Grade(t, exercise, consumer, ""); v.Status != verdict.Passed {
		t.Errorf("%s\n%s", v.Summary, v.Detail)
	}
}

// Report is Grade for offsetlab learn, which names in the environment the file
// for the verdict and the folder for a timeline.
func Report(t *testing.T, exercise string, consumer simtest.Consumer) {
	data, err := json.Marshal(Grade(t, exercise, consumer, os.Getenv("OFFSETLAB_TIMELINES")))
	if err = errors.Join(err, os.WriteFile(os.Getenv("OFFSETLAB_VERDICT"), data, 0o600)); err != nil {
		t.Fatal(err)
	}
}

// Grade runs an exercise's trials. It saves a failure in the folder timelines, unless that is "".
func Grade(t *testing.T, exercise string, consumer simtest.Consumer, timelines string) verdict.Verdict {
	t.Helper()
	rule, known := rules[exercise]
	if !known {
		t.Fatalf("this workspace's library is older than the exercise %s; run offsetlab learn init --vendor", exercise)
	}
	// One trial at a time keeps the consumer's prints in order. The empty Only overrides OFFSETLAB_ONLY.
	suites := [][]simtest.Option{{simtest.VirtualTime(), simtest.Parallel(1), simtest.Only("")}}
	if rule.scenario != nil {
		suites = append(suites, append(slices.Clone(suites[0]), simtest.Scenario(rule.scenario.Clone())))
	}
	trials := 0
	for _, options := range suites {
		result, err := simtest.Run(t, rule.promise, consumer, options...)
		if err != nil {
			summary, detail := explainError(err)
			return verdict.Verdict{Exercise: exercise, Status: verdict.DoesNotRun, Summary: summary, Detail: detail}
		}
		v := verdict.Verdict{Exercise: exercise, Status: verdict.Failed}
		if example := rule.fault(result, &v); example != nil {
			v.Mechanism = example.Mechanism
			if timelines != "" {
				files, err := result.Save(example, timelines)
				v.Timeline = files.Timeline
				if err != nil {
					v.Timeline, v.Detail = "", v.Detail+"\nThe timeline was not saved: "+err.Error()
				}
			}
			return v
		}
		if !result.Kept() {
			v.Summary, v.Detail = result.Headline(), strings.Join(result.Notes, "\n")
			return v
		}
		trials += result.Trials
	}
	return verdict.Verdict{Exercise: exercise, Status: verdict.Passed, Summary: fmt.Sprintf("%s held in %d trials", rule.promise, trials)}
}

// fault returns the one breach of the rule to show, or nil, and describes it in v.
func (r rule) fault(result *simtest.Result, v *verdict.Verdict) *explore.Counterexample {
	own := slices.DeleteFunc(slices.Clone(result.Counterexamples), func(c explore.Counterexample) bool { return c.Mechanism != r.bug })
	if examples := slices.Concat(own, result.Breaches()); len(examples) > 0 {
		v.Summary, v.Detail = result.Headline(), optionAdvice.ReplaceAllString(result.Explain(&examples[0]), "")
		if result.Kept() {
			v.Summary = fmt.Sprintf("%s holds, but orders are %s for no good reason", r.promise, examples[0].Harm)
		}
		return &examples[0]
	}
	for _, trial := range result.Cases {
		if trial.History != nil {
			if example := shortcut(trial, v); example != nil {
				v.Detail = fmt.Sprintf("%s: %s\n  in the trial %s: %s", example.Mechanism, example.Cause, trial.Name, trial.Faults)
				return example
			}
		}
	}
	return nil
}

// shortcut finds the two ways to keep a promise and repair nothing: to
// dead-letter whatever fails, and never to commit.
func shortcut(trial harness.Case, v *verdict.Verdict) *explore.Counterexample {
	outcome := check.Judge(trial.History)
	c := &explore.Counterexample{History: trial.History, Outcome: outcome}
	switch {
	case outcome.Skipped > poisoned(trial.Scenario):
		v.Summary = "good orders were given to env.Skip"
		c.Harm, c.Mechanism = "skipped", NeedlessSkip
		c.Cause = fmt.Sprintf("it skipped %d that the sink would have taken on another try", outcome.Skipped-poisoned(trial.Scenario))
	case trial.Name == "stop-idle" && outcome.Duplicated > 0:
		v.Summary = "it does not save its position"
		c.Harm, c.Mechanism = "duplicated", NeedlessRepeat
		c.Cause = fmt.Sprintf("it had long been idle and was stopped gracefully, yet the restart repeated %d orders", outcome.Duplicated)
	default:
		return nil
	}
	c.Scenario = string(trial.Scenario.YAML())
	return c
}

// optionAdvice is about options that a student does not set.
var optionAdvice = regexp.MustCompile(` \([^()]*simtest\.\w+\)|; if it [^;]* (set|raise) simtest\.\w+`)

// explainError rewords simtest's error for a student.
func explainError(err error) (summary, detail string) {
	if strings.Contains(err.Error(), "virtual clock is frozen") {
		return "the consumer hangs", "The trials run on a virtual clock, which moves only while every goroutine waits. Look for a loop that never\n" +
			"waits or that ignores ctx, and for a sync.Mutex that is held across env.Output, a poll or a commit.\n" +
			"If you ran go test yourself, add -tags synctests."
	}
	summary, detail, _ = strings.Cut(err.Error(), "\n")
	return optionAdvice.ReplaceAllString(summary, ""), detail
}
