// Package bench times consumers in the live world, beside bare loops that do
// the least that the same job takes. Every timed run is also judged.
package bench

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"time"

	"github.com/offsetlab/offsetlab/sim"
	"github.com/offsetlab/offsetlab/sim/cluster/remote"
	"github.com/offsetlab/offsetlab/sim/config"
	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/spec"
	"github.com/offsetlab/offsetlab/sim/world"
	"github.com/offsetlab/offsetlab/sim/world/live"
)

// Options say where a plan runs.
type Options struct {
	// Server is a real cluster to use in place of embedded brokers.
	Server *remote.Server
	// Dir holds the files meanwhile. Empty means the system's temporary directory.
	Dir string
	// Baselines are timed on each backlog, beside the built-in ones.
	Baselines []Baseline
	// Progress, if set, hears of each run before it starts.
	Progress func(done, total int, next Case)
}

// ErrNotPassed means that the checker found fault with a run, whose time is then worth nothing.
var ErrNotPassed = errors.New("a run did not pass the checker")

// ballast stands for the rest of a real job's heap, as -Xms does in a JVM.
// Without it, Go would collect garbage every few fetches, in baselines too.
const ballast = 128 << 20

// A session carries out one plan.
type session struct {
	Options
	plan        Plan
	offered     []world.Consumer
	world       live.World
	baselines   []Baseline
	done, total int
}

// A round is rows that take turns, so that a change in the machine's load hits them all.
type round struct {
	rows   []*Row
	warmUp bool
}

// Run measures a plan, one run at a time. Nothing else in the process should be at work.
func Run(ctx context.Context, plan Plan, offered []world.Consumer, options Options) (*Result, error) {
	if err := plan.Validate(); err != nil {
		return nil, err
	}
	s := &session{Options: options, plan: plan, offered: offered,
		world: live.World{Server: options.Server, Dir: options.Dir, Fsync: plan.Sync == Fsync}}
	s.baselines = append([]Baseline{{BareKgo, consume}, {BareAppend, appendAndSync(s.world)}}, options.Baselines...)
	result := &Result{Format: Format, Version: Version, Caveat: Caveat, Started: time.Now().UTC().Truncate(time.Second), Plan: plan}
	result.Plan.Set = config.Scrub(plan.Set, sim.Keys(offered))
	err := s.checkSettings(ctx)
	if err == nil {
		result.Environment, err = describe(ctx, options)
	}
	if err != nil {
		return nil, err
	}
	defer runtime.KeepAlive(make([]byte, ballast))
	for _, r := range s.rounds() {
		if err := s.repeat(ctx, r); err != nil {
			return nil, err
		}
		result.Rows = append(result.Rows, r.rows...)
	}
	result.relate()
	return result, nil
}

// checkSettings finds a mistake in a name or a setting before any topic is filled.
func (s *session) checkSettings(ctx context.Context) error {
	errSound := errors.New("ready to run")
	scenario := s.plan.scenario(Throughput, Point{s.plan.Partitions[0], s.plan.Receivers[0], s.plan.Sizes[0], s.plan.Intervals[0]})
	_, err := sim.Run(ctx, scenario, s.offered, sim.Options{Consumers: s.plan.Consumers, Set: s.plan.Set,
		World: func(context.Context, *spec.Scenario, *world.Program, world.RunOptions) (*history.History, error) {
			return nil, errSound
		}})
	if errors.Is(err, errSound) {
		return nil
	}
	return err
}

// rounds has one round for each backlog, since only one is held at a time, and
// one for each flowing workload.
func (s *session) rounds() (rounds []round) {
	for _, w := range Workloads() {
		if !slices.Contains(s.plan.Workloads, w) {
			continue
		}
		first := len(rounds)
		for _, partitions := range s.plan.Partitions {
			for _, size := range s.plan.Sizes {
				if w.readsBacklog() || len(rounds) == first {
					rounds = append(rounds, round{warmUp: w == Throughput || len(rounds) == 0})
				}
				r := &rounds[len(rounds)-1]
				for _, c := range s.cases(w, Point{Partitions: partitions, Size: size}) {
					r.rows = append(r.rows, &Row{Case: c, Figures: map[string]Figure{}})
				}
			}
		}
	}
	for _, r := range rounds {
		s.total += len(r.rows) * s.plan.Repeats
		if r.warmUp {
			s.total += len(r.rows)
		}
	}
	return rounds
}

func (s *session) cases(w Workload, at Point) (cases []Case) {
	for _, name := range s.plan.Consumers {
		receivers := []int{0}
		if s.hasReceivers(name) {
			receivers = s.plan.Receivers
		}
		for _, n := range receivers {
			for _, interval := range s.plan.Intervals {
				cases = append(cases, Case{w, name, Point{at.Partitions, n, at.Size, interval}})
			}
		}
	}
	for _, b := range s.baselines {
		if w == Throughput {
			cases = append(cases, Case{w, b.Name, at})
		}
	}
	return cases
}

func (s *session) hasReceivers(name string) bool {
	return slices.ContainsFunc(s.offered, func(c world.Consumer) bool {
		return c.Name == name && slices.ContainsFunc(c.Keys, func(k config.Key) bool { return k.Name == "receivers" })
	})
}

// repeat runs a round's rows in turn, each time starting with the next.
func (s *session) repeat(ctx context.Context, r round) (err error) {
	var backlog *live.Topics
	if first := r.rows[0]; first.Workload.readsBacklog() {
		if backlog, err = s.world.Open(ctx, s.plan.scenario(first.Workload, first.Point)); err != nil {
			return err
		}
		defer backlog.Close()
	}
	for turn := range s.plan.Repeats + 1 {
		if turn == 0 && !r.warmUp {
			continue
		}
		for i := range r.rows {
			row := r.rows[(i+turn)%len(r.rows)]
			if turn == 0 {
				row = &Row{Case: row.Case, Figures: map[string]Figure{}}
			}
			if s.Progress != nil {
				s.Progress(s.done, s.total, row.Case)
			}
			if err := s.measure(ctx, row, backlog); err != nil {
				return fmt.Errorf("measuring %s: %w", row.Workload, err)
			}
			s.done++
		}
	}
	return nil
}

// relate adds each throughput as a share of its baselines', repeat by repeat.
func (r *Result) relate() {
	for _, row := range r.Rows {
		if row.Workload != Throughput || row.Subject == BareKgo || row.Subject == BareAppend {
			continue
		}
		rates := func(subject string, at Point) []float64 {
			if other := r.Find(Case{Throughput, subject, at}); other != nil {
				return other.Figures[RecordsPerSecond].Samples
			}
			return nil
		}
		bare := Point{Partitions: row.Partitions, Size: row.Size}
		kgo, disk, plain := rates(BareKgo, bare), rates(BareAppend, bare), rates("receiver", row.Point)
		for i, rate := range row.Figures[RecordsPerSecond].Samples {
			row.add(sample{OfKgo: rate / kgo[i]})
			if row.Subject == "receiver-wal" && plain != nil {
				row.add(sample{OfLimit: rate / min(plain[i], disk[i])})
			}
		}
	}
}
