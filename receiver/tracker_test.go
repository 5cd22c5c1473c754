package receiver

import (
	"errors"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/offsetlab/offsetlab/internal/microbatch"
	"github.com/offsetlab/offsetlab/sim/config"
	"github.com/offsetlab/offsetlab/sim/spec"
	"github.com/offsetlab/offsetlab/sim/world"
	"github.com/offsetlab/offsetlab/sim/world/virtual"
)

// A rig is a driver that has a tracker and nothing else.
type rig struct {
	world.World
	*tracker
	t      *testing.T
	blocks int
}

// withTracker runs a test as the driver of a virtual world.
func withTracker(t *testing.T, faults []spec.Fault, test func(*rig)) {
	t.Helper()
	resolved, err := config.Resolve(keys(), nil, config.Layer{Values: spec.Config{"checkpoint": microbatch.CheckpointRecover}})
	if err != nil {
		t.Fatal(err)
	}
	c, err := readSettings(resolved)
	if err != nil {
		t.Fatal(err)
	}
	program, finished := c.Program(time.Hour), false
	program.Parts = []spec.Part{spec.OnWAL}
	program.Main = func(w world.World) error {
		r := &rig{World: w, tracker: &tracker{config: c}, t: t}
		r.restart(false)
		test(r)
		finished = true
		w.NewSignal().Await(func() bool { return false })
		return nil
	}
	scenario := &spec.Scenario{Topics: map[string]int{"orders": 1}, Faults: faults}
	if _, err := virtual.Run(t.Context(), scenario, &program, world.RunOptions{}); err != nil || !finished {
		t.Fatalf("the run ended with %v; the test finished: %v", err, finished)
	}
}

// restart replaces the tracker with one that has only the disk to go by.
func (r *rig) restart(recovered bool) {
	var err error
	if r.tracker, err = openTracker(r.World, r.config, recovered); err != nil {
		r.t.Error(err)
	}
}

// addBlocks adds blocks that are numbered from 1, and returns the last error.
func (r *rig) addBlocks(n int) (err error) {
	for range n {
		r.blocks++
		err = r.add(&blockInfo{id: blockID{due: time.Duration(r.blocks)}})
	}
	return err
}

func (r *rig) want(what string, blocks []*blockInfo, want ...int) {
	r.t.Helper()
	var got []int
	for _, b := range blocks {
		got = append(got, int(b.id.due))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		r.t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func aSecondIn(do spec.Action, times int, by time.Duration) []spec.Fault {
	return []spec.Fault{{Do: do, On: spec.OnWAL, At: new(time.Second), Times: times, By: by}}
}

// This test and the next two have the figures of Spark's ReceivedBlockTrackerSuite.
func TestAllocatingAnOldTimeDoesNothing(t *testing.T) {
	withTracker(t, nil, func(r *rig) {
		_ = r.addBlocks(2)
		r.allocate(2 * time.Second)
		_ = r.addBlocks(1)
		r.allocate(time.Second)
		r.allocate(2 * time.Second)
		r.want("the earlier batch", r.blocksOf(time.Second))
		r.want("the batch", r.blocksOf(2*time.Second), 1, 2)
		r.want("waiting", r.waiting, 3)
	})
}

func TestAFailedLogWriteKeepsBlocksWaiting(t *testing.T) {
	withTracker(t, aSecondIn(spec.Fail, 6, 0), func(r *rig) {
		_ = r.addBlocks(2)
		r.Sleep(time.Second)
		if err := r.addBlocks(1); !errors.Is(err, world.ErrInjected) {
			t.Errorf("an addition that was not logged returned %v", err)
		}
		r.allocate(time.Second)
		r.want("the batch that was not logged", r.blocksOf(time.Second))
		r.want("waiting", r.waiting, 1, 2)

		r.allocate(2 * time.Second)
		r.restart(true)
		r.want("the next batch", r.blocksOf(2*time.Second), 1, 2)
		r.want("waiting after it", r.waiting)
	})
}

func TestRecoveryRebuildsBatchesAndWaitingBlocks(t *testing.T) {
	withTracker(t, nil, func(r *rig) {
		_ = r.addBlocks(5)
		r.allocate(time.Second)
		_ = r.addBlocks(5)

		r.restart(true)
		r.want("the batch", r.blocksOf(time.Second), 1, 2, 3, 4, 5)
		r.want("waiting", r.waiting, 6, 7, 8, 9, 10)

		r.restart(false)
		r.want("the batch, without a checkpoint", r.blocksOf(time.Second))
		r.want("waiting, without a checkpoint", r.waiting)
	})
}

func TestABatchOutlivesTheFileOfItsAdditionsUntilItIsCleanedUp(t *testing.T) {
	withTracker(t, nil, func(r *rig) {
		_ = r.addBlocks(1)
		r.Sleep(70 * time.Second)
		r.allocate(70 * time.Second)
		r.cleanUp(70 * time.Second)
		if files, _ := r.Disk(world.BlockLogArea).List(); len(files) != 1 {
			t.Errorf("the log has the files %v, want only the second", files)
		}
		r.restart(true)
		r.want("a batch at the threshold", r.blocksOf(70*time.Second), 1)

		r.cleanUp(75 * time.Second)
		r.restart(true)
		r.want("a batch before it", r.blocksOf(70*time.Second))
		r.want("waiting", r.waiting)
	})
}

func TestAWriteThatTimedOutIsSeenOnlyByRecovery(t *testing.T) {
	withTracker(t, aSecondIn(spec.Slow, 1, 6*time.Second), func(r *rig) {
		r.Sleep(2 * time.Second)
		if err := r.addBlocks(1); !errors.Is(err, errLogTimeout) {
			t.Errorf("a slow addition returned %v", err)
		}
		_ = r.addBlocks(1)
		r.want("waiting", r.waiting, 2)
		r.restart(true)
		r.want("waiting after recovery", r.waiting, 1, 2)
	})
}
