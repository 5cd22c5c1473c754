//go:build unix

package live_test

import (
	"errors"
	"syscall"
	"testing"

	"github.com/offsetlab/offsetlab/scenarios"
	"github.com/offsetlab/offsetlab/sim"
)

// The limit is on the whole process, so this test must not be a parallel one.
func TestAFullDiskIsNoVerdict(t *testing.T) {
	var before syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_FSIZE, &before); err != nil {
		t.Fatal(err)
	}
	s, w := parse(t, brisk), newWorld(t)
	if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 500_000, Max: before.Max}); err != nil {
		t.Fatal(err)
	}
	report, err := sim.Run(t.Context(), s, scenarios.Consumers(), sim.Options{World: w.Run, Consumers: []string{"receiver-wal"}})
	if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &before); err != nil {
		t.Fatal(err)
	}
	if report != nil || !errors.Is(err, syscall.EFBIG) {
		t.Errorf("got the report %v and the error %v", report, err)
	}
}
