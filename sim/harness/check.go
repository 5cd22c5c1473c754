package harness

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/offsetlab/offsetlab/sim/check"
	"github.com/offsetlab/offsetlab/sim/explore"
	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/spec"
)

// Check runs a fault-free control, and then the standard suite or the
// scenario. An error, such as a SetupError, is never a verdict.
func Check(ctx context.Context, opts Options) (*Result, error) {
	if err := opts.complete(); err != nil {
		return nil, err
	}
	c := &checker{opts: &opts, suite: suite{opts: &opts}, played: map[string]*played{}}
	c.session.Subject = explore.Subject{Name: opts.Name, Run: c.run}
	if opts.Output.Upsert {
		c.session.Subject.Config = spec.Config{"sink": "upsert"}
	}
	err := c.check(ctx)
	if err != nil {
		return nil, c.cause(ctx, err)
	}
	return c.result(), nil
}

// A DefectError is a panic or a hang in the consumer's own code.
type DefectError struct{ Trial, Problem string }

func (e *DefectError) Error() string { return "in the trial " + e.Trial + ", " + e.Problem }

type checker struct {
	opts    *Options
	suite   suite
	session explore.Session
	habits  *habits
	trials  atomic.Int64
	// alone is shared by trials, and held by one that must not be disturbed.
	alone sync.RWMutex

	mu      sync.Mutex
	plans   []plan
	played  map[string]*played // by the name of the plan
	broken  bool
	failure error
}

// played is a trial that has ended.
type played struct {
	*trial
	took time.Duration
}

// cause strips what the session adds to a trial's error.
func (c *checker) cause(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if c.failure != nil {
		return c.failure
	}
	return err
}

func (c *checker) check(ctx context.Context) error {
	control := c.suite.control()
	if err := control.scenario.Validate(); err != nil {
		return err
	}
	if err := c.try(ctx, control); err != nil || c.broken {
		return err
	}
	c.habits = learn(c.played[control.name].trial)
	c.suite.habits, c.session.Workers = c.habits, c.workers()
	if c.opts.Scenario == nil {
		return c.tryChosen(ctx, c.suite.standard())
	}
	base := plan{name: "scenario", scenario: c.opts.Scenario}
	if err := c.try(ctx, base); err != nil || c.broken || c.opts.Only == base.name {
		return err
	}
	return c.tryChosen(ctx, c.suite.onTop(base.scenario, c.played[base.name].faults.counts))
}

func (c *checker) tryChosen(ctx context.Context, plans []plan) error {
	if c.opts.Only == "" {
		return c.try(ctx, plans...)
	}
	names := []string{controlName}
	for _, p := range plans {
		names = append(names, p.name)
		if p.name == c.opts.Only {
			return c.try(ctx, p)
		}
	}
	if c.opts.Only == names[0] {
		return nil
	}
	return fmt.Errorf("there is no trial %q; %s", c.opts.Only, spec.Suggest(c.opts.Only, names))
}

// workers runs all trials side by side where that is safe, since they mostly wait.
func (c *checker) workers() int {
	const all = 64
	switch {
	case c.opts.Parallel > 0:
		return c.opts.Parallel
	case c.hasPrivateSink():
		return 4 * runtime.GOMAXPROCS(0) // every listing costs
	case c.opts.sharesState():
		return 1
	case c.opts.Virtual != nil:
		return runtime.GOMAXPROCS(0)
	case c.habits.heavy:
		return 3 * runtime.GOMAXPROCS(0)
	}
	return all
}

// hasPrivateSink reports whether trials have only a read-back in common, and that shows each its own database.
func (c *checker) hasPrivateSink() bool {
	r := c.played[controlName].sink.readBack
	return r != nil && c.opts.SetUp == nil && len(c.opts.SinkProxies) == 0 && r.isPrivate(int(c.trials.Add(1)))
}

// sharesState reports whether trials may meet in a database or a file.
func (o *Options) sharesState() bool {
	return o.Output.ReadBack != nil || o.SetUp != nil || len(o.SinkProxies) > 0 || o.Output.File != "" && !PerTrial(o.Output.File)
}

// PerTrial reports whether a text has a placeholder that differs between trials.
func PerTrial(text string) bool {
	return strings.Contains(text, "{dir}") || strings.Contains(text, "{trial}")
}

func (c *checker) try(ctx context.Context, plans ...plan) error {
	c.plans = append(c.plans, plans...)
	return c.session.Try(ctx, func(yield func(explore.Trial) bool) {
		for _, p := range plans {
			base := *p.scenario
			base.Name = p.name
			if p.unfit == "" && !yield(explore.Trial{Base: &base, Fault: p.kind, Where: p.where}) {
				return
			}
		}
	})
}

// run is the session's way to play a scenario. It leaves a trial out once the
// promise is broken, if trials have to queue for real time.
func (c *checker) run(ctx context.Context, s *spec.Scenario, _ bool) (*history.History, error) {
	if c.needless() {
		return nil, explore.ErrLeftOut
	}
	c.alone.RLock()
	p, err := c.play(ctx, s, c.opts.Drain)
	c.alone.RUnlock()
	if err == nil {
		p, err = c.confirm(ctx, s, p)
	}

	c.mu.Lock()
	defer c.mu.Unlock()
	if err != nil {
		if c.failure == nil && !errors.Is(err, explore.ErrLeftOut) {
			c.failure = err
		}
		return nil, err
	}
	c.played[s.Name], c.broken = p, c.broken || len(p.breaches()) > 0
	if c.opts.Progress != nil {
		c.opts.Progress(len(c.played), len(slices.DeleteFunc(slices.Clone(c.plans), func(p plan) bool { return p.unfit != "" })))
	}
	return p.history, nil
}

func (c *checker) needless() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.broken && c.opts.Virtual == nil
}

// confirm plays a trial that stalled again, alone and with a longer wait. Lost
// and repeated records are facts, but a stall may be a busy machine or a long back-off.
func (c *checker) confirm(ctx context.Context, s *spec.Scenario, first *played) (*played, error) {
	breaches := first.breaches()
	facts := slices.DeleteFunc(slices.Clone(breaches), func(c check.Cause) bool { return c.Harm == "stalled" })
	if len(facts) == len(breaches) || c.opts.Virtual != nil {
		return first, nil
	}
	c.alone.Lock()
	defer c.alone.Unlock()
	if c.needless() {
		if len(facts) > 0 {
			return first, nil
		}
		return nil, explore.ErrLeftOut
	}
	second, err := c.play(ctx, s, longDrain*c.opts.Drain)
	if err != nil {
		return nil, err
	}
	switch {
	case len(second.breaches()) > 0:
		c.mu.Lock()
		defer c.mu.Unlock()
		c.broken = true // before the next in line looks
	case len(facts) > 0:
		return first, nil
	default:
		second.notes = append(second.notes, fmt.Sprintf("the trial %s stalled once, and passed alone with a wait of %v (%s)", s.Name, second.drain, breaches[0].Text))
	}
	return second, nil
}

func (c *checker) play(ctx context.Context, s *spec.Scenario, drain time.Duration) (*played, error) {
	t := &trial{Trial: Trial{Number: int(c.trials.Add(1))}, ctx: ctx, opts: c.opts, scenario: s, habits: c.habits, drain: drain, alive: func() {}}
	if c.habits != nil {
		t.drain = max(drain, 2*c.habits.pace.Round(time.Second))
	}
	// Outside virtual time, where a slow disk would look like a frozen clock.
	var err error
	if t.Dir, err = os.MkdirTemp("", "offsetlab-trial-"); err != nil {
		return nil, err
	}
	defer os.RemoveAll(t.Dir)
	began := time.Now()
	if c.opts.Virtual == nil {
		err = t.play()
	} else if err = ctx.Err(); err == nil {
		t.ctx = context.Background() // a channel from outside would stop the virtual clock
		if broke := c.opts.Virtual(func(alive func()) {
			t.alive = alive
			err = t.play()
		}); broke != nil {
			return nil, broke
		}
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.defect != "" {
		return nil, &DefectError{s.Name, t.defect}
	}
	if err == nil && c.habits == nil {
		err = t.vet()
	}
	if err == nil {
		t.judge()
	}
	return &played{t, time.Since(began)}, err
}

// breaches are the causes of harm that the promise forbids.
func (p *played) breaches() []check.Cause { return explore.Breaches(p.history, p.opts.Promise) }
