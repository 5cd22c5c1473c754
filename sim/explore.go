package sim

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"time"

	"github.com/offsetlab/offsetlab/sim/config"
	"github.com/offsetlab/offsetlab/sim/explore"
	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/internal/stage"
	"github.com/offsetlab/offsetlab/sim/spec"
	"github.com/offsetlab/offsetlab/sim/world"
)

// ExploreOptions adjust Explore. The zero value tries one fault at every step.
type ExploreOptions struct {
	Options
	explore.Plan
	// Budget bounds the wall time. Results then say what was left untried.
	Budget time.Duration
	// Halt, once closed, acts like a spent Budget. A cancelled context gives no report.
	Halt <-chan struct{}
	// Progress, if set, hears how many trials a consumer has had, and how many
	// are planned. Second faults come on top of those.
	Progress func(consumer string, trials, planned int)
}

// Explore runs each of the scenario's consumers again and again, with a kill,
// an executor kill, a power loss, a graceful stop, an error, an outage and a
// lost reply at each step where they apply. Without a Budget, the report
// depends on nothing but the arguments.
func Explore(ctx context.Context, s *spec.Scenario, offered []world.Consumer, options ExploreOptions) (*explore.Report, error) {
	if options.Budget < 0 {
		return nil, errors.New("the budget cannot be negative")
	}
	if err := options.Validate(); err != nil {
		return nil, err
	}
	subjects, notRun, err := prepare(s, offered, options.Options)
	if err != nil {
		return nil, err
	}
	// Trials keep almost nothing alive, so the collector would run after every
	// few. Untouched ballast spaces it out, and changes no global setting.
	defer runtime.KeepAlive(make([]byte, 32<<20))
	report := &explore.Report{Scenario: s.Name, About: s.About, Seed: s.Seed, NotRun: notRun}
	began := time.Now()
	for i, sub := range subjects {
		// Each consumer gets an equal share of what is left, and keeps a
		// quarter of it for conditions and shrinking.
		var searchEnd, end time.Time
		if options.Budget > 0 {
			share := (options.Budget - time.Since(began)) / time.Duration(len(subjects)-i)
			searchEnd, end = time.Now().Add(share*3/4), time.Now().Add(share)
		}
		result, err := sub.explore(ctx, s, options, searchEnd, end)
		if err != nil {
			return nil, err
		}
		report.Results = append(report.Results, result)
	}
	return report, nil
}

func (sub *subject) explore(ctx context.Context, s *spec.Scenario, options ExploreOptions, searchEnd, end time.Time) (explore.Result, error) {
	session := &explore.Session{Subject: sub.explorable(), Deadline: searchEnd, Halt: options.Halt}
	if options.Progress != nil {
		session.Progress = func(trials, planned int) { options.Progress(sub.name, trials, planned) }
	}
	first, err := session.Search(ctx, s, options.Plan)
	if err != nil {
		return explore.Result{}, err
	}
	session.Deadline = end
	if err := session.Shrink(ctx); err != nil {
		return explore.Result{}, err
	}

	doubts, notTried := sub.settings.Unmodelled(), []string{}
	for _, f := range first.Faults {
		switch f.State {
		case history.Missed:
			doubts = append(doubts, fmt.Sprintf("the scenario's fault %q never fired: %s", f.Fault, f.Why))
		case history.NotApplicable:
			notTried = append(notTried, f.Fault+": "+f.Why)
		}
	}
	if why := session.Subject.Lacks(spec.Fault{Do: spec.Kill, Target: spec.TargetExecutor}); why != "" {
		notTried = append(notTried, explore.KindExecutorKill+": "+why)
	}
	result := session.Result(doubts...)
	result.NotTried = append(result.NotTried, notTried...)
	result.Notes = append(result.Notes, sub.settings.Notes()...)
	if options.Shard <= 1 { // once among all shards
		err = sub.tryConditions(ctx, s, first, session, &result)
	}
	return result, err
}

// explorable describes the subject so that a counterexample can carry its
// settings. Those that the consumer does not declare stay out: they change
// nothing, and may be secrets.
func (sub *subject) explorable() explore.Subject {
	e := explore.Subject{
		Name:   sub.name,
		Run:    sub.record,
		Lacks:  func(f spec.Fault) string { return stage.NotApplicable(f, &sub.program) },
		Entry:  spec.Consumer{Name: sub.name},
		Config: spec.Config{},
	}
	if sub.name != sub.consumer.Name {
		e.Entry.Like = sub.consumer.Name
	}
	for _, setting := range sub.settings.Effective() {
		_, levelled := sub.consumer.Level[setting.Name]
		if setting.Source != PresetSource && (setting.Source != config.DefaultSource || levelled) {
			e.Config[setting.Name] = setting.Value
		}
	}
	return e
}
