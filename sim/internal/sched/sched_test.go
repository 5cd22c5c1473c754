package sched

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

type log struct {
	*Scheduler[struct{}]
	lines []string
}

func newLog(seed int64) *log { return &log{Scheduler: New[struct{}](seed, false)} }

func (l *log) note(what string) { l.lines = append(l.lines, fmt.Sprint(l.Now(), " ", what)) }

func (l *log) start(task func()) { l.Go(struct{}{}, task) }

func (l *log) expect(t *testing.T, want ...string) {
	t.Helper()
	if err := l.Run(t.Context()); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, l.lines); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestCallbacksComeBeforeTheTasksOfTheirInstant(t *testing.T) {
	l := newLog(1)
	l.start(func() {
		l.Sleep(time.Second)
		l.note("task")
	})
	l.At(time.Second/2, func() { l.At(time.Second, func() { l.note("second") }) })
	l.At(time.Second, func() { l.note("first") })
	l.expect(t, "1s first", "1s second", "1s task")
}

func TestSignalWakesOnceAndTimesOut(t *testing.T) {
	l, ready := newLog(1), false
	signal := l.NewSignal()
	l.start(func() {
		l.note(fmt.Sprint(signal.AwaitFor(5*time.Second, func() bool { return ready })))
		l.Sleep(10 * time.Second) // neither the old timeout nor a Notify may end this
		l.note(fmt.Sprint(signal.AwaitFor(time.Second, func() bool { return false })))
	})
	l.At(time.Second, signal.Notify)
	l.At(2*time.Second, func() { ready = true; signal.Notify() })
	l.At(3*time.Second, signal.Notify)
	l.expect(t, "2s true", "13s false")
}

func TestKilledTaskUnwindsAndNeverGoesOn(t *testing.T) {
	l := newLog(1)
	l.start(func() {
		defer l.note("unwound")
		l.Sleep(time.Hour)
		l.note("went on")
	})
	l.At(time.Second, func() {
		l.start(func() { l.note("never started") })
		for task := range l.Tasks {
			l.Interrupt(task, Kill)
		}
	})
	l.expect(t, "1s unwound")
}

func TestSeedDecidesTies(t *testing.T) {
	order := func(seed int64) string {
		l := newLog(seed)
		for i := range 8 {
			l.start(func() { l.note(fmt.Sprint(i)) })
		}
		if err := l.Run(t.Context()); err != nil {
			t.Fatal(err)
		}
		return strings.Join(l.lines, ",")
	}
	if first := order(1); first != order(1) || first == order(2) {
		t.Errorf("seed 1 gave %s and %s, seed 2 gave %s", first, order(1), order(2))
	}
}

func TestPanicIsAnError(t *testing.T) {
	l := newLog(1)
	l.start(func() { panic("oops") })
	if err := l.Run(t.Context()); err == nil || !strings.Contains(err.Error(), "panicked: oops") {
		t.Errorf("got %v", err)
	}
}

func TestEndOfContextEndsAnEndlessRun(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	l := newLog(1)
	l.start(func() {
		for {
			l.Sleep(time.Second)
		}
	})
	l.At(time.Hour, cancel)
	if err := l.Run(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
