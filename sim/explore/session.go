package explore

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"runtime"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/offsetlab/offsetlab/sim/check"
	"github.com/offsetlab/offsetlab/sim/history"
)

// A Session runs trials on one subject and keeps their sum, which does not
// grow with their number and does not depend on Workers.
type Session struct {
	Subject Subject
	// Workers is how many trials run at once. Zero means one per core.
	Workers int
	// Deadline, if set, is when to start no more runs.
	Deadline time.Time
	// Halt, once closed, acts like a Deadline that has passed.
	Halt <-chan struct{}
	// Grain is the stretch of time that one Point covers. Zero means 100ms.
	Grain time.Duration
	// Progress, if set, is called with the number of trials so far, and the
	// number that are known to be wanted, which is 0 or too few until all are listed.
	Progress func(trials, planned int)
	planned  int

	tally
}

// Run executes one trial now and returns its history, with steps, and its outcome.
func (s *Session) Run(ctx context.Context, t Trial) (*history.History, check.Outcome, error) {
	j, err := s.Subject.judge(ctx, t, true)
	if err != nil {
		return nil, check.Outcome{}, err
	}
	s.count(j)
	return j.history, j.outcome, nil
}

// ErrLeftOut is the error with which a Subject declines one of the trials of Try.
var ErrLeftOut = errors.New("the trial was left out")

// Try executes trials side by side, and counts those that the deadline leaves out.
func (s *Session) Try(ctx context.Context, trials iter.Seq[Trial]) error {
	return inOrder(ctx, cmp.Or(s.Workers, runtime.GOMAXPROCS(0)), trials,
		func(ctx context.Context, t Trial) (*judged, error) {
			if s.late() {
				return nil, nil
			}
			j, err := s.Subject.judge(ctx, t, false)
			if errors.Is(err, ErrLeftOut) {
				return nil, nil
			}
			return j, err
		},
		func(j *judged) {
			if j == nil {
				s.untried++
			} else {
				s.count(j)
			}
		})
}

func (s *Session) count(j *judged) {
	s.add(j, cmp.Or(s.Grain, 100*time.Millisecond))
	if s.Progress != nil {
		s.Progress(s.trials, s.planned)
	}
}

func (s *Session) late() bool {
	select {
	case <-s.Halt:
		return true
	default:
		return !s.Deadline.IsZero() && !time.Now().Before(s.Deadline)
	}
}

// inOrder applies work to the inputs on several goroutines, and passes the
// results to use in the order of the inputs. Only a few are held at a time.
func inOrder[In, Out any](ctx context.Context, workers int, inputs iter.Seq[In],
	work func(context.Context, In) (Out, error), use func(Out)) error {
	type job struct {
		in     In
		result chan Out
	}
	group, ctx := errgroup.WithContext(ctx)
	jobs, results := make(chan job, 4*workers), make(chan chan Out, 8*workers)
	for range workers {
		group.Go(func() error {
			for j := range jobs {
				out, err := work(ctx, j.in)
				if err != nil {
					return err
				}
				j.result <- out
			}
			return nil
		})
	}
	group.Go(func() error {
		defer close(results)
		defer close(jobs)
		for in := range inputs {
			j := job{in, make(chan Out, 1)}
			if !send(ctx, results, j.result) || !send(ctx, jobs, j) {
				return context.Cause(ctx)
			}
		}
		return nil
	})
	group.Go(func() error {
		for result := range results {
			select {
			case out := <-result:
				use(out)
			case <-ctx.Done():
				return context.Cause(ctx)
			}
		}
		return nil
	})
	return group.Wait()
}

func send[T any](ctx context.Context, to chan<- T, value T) bool {
	select {
	case to <- value:
		return true
	case <-ctx.Done():
		return false
	}
}
