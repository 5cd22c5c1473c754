package harness

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/offsetlab/offsetlab/sim/internal/child"
	"github.com/offsetlab/offsetlab/sim/spec"
)

// sightings are what a trial has seen of the consumer.
type sightings struct {
	connected, joined, fetching, records bool
	output, committed, gated             bool
	uncommitted                          bool // it fetches read_uncommitted
	fault                                bool // one has fired
	group                                string

	firstContact, firstRecords, lastOutput, lastCommit time.Duration

	// Clues to a consumer that does not work at all.
	garbled, sasl     bool
	otherTopics       []string
	strayFetch        string // a topic that is not the scenario's
	unmatched, logged string // a line with an id that was not taken for output
	exit              string
}

// habits are what the control run showed. They set the waits of later trials
// and say which faults apply, but have no part in a verdict.
type habits struct {
	opts                     *Options
	group                    string
	joins, commits           bool
	gated, idsOnWire, stream bool
	// heavy means that starting it takes much of a processor's time.
	heavy bool
	// latency is the time from its first records to its last output, and pace
	// that from its first contact to its last commit.
	latency, pace time.Duration
	steps         map[spec.Step]int
}

func learn(control *trial) *habits {
	seen, out := &control.seen, &control.opts.Output
	h := &habits{
		opts: control.opts, group: seen.group, joins: seen.joined, commits: seen.committed,
		gated: seen.gated, idsOnWire: control.sink.idsOnWire, steps: control.faults.counts,
		stream:  child.CanSuspend && (out.isStdout() || out.Stderr),
		latency: seen.lastOutput - seen.firstRecords, pace: max(seen.lastCommit, seen.lastOutput) - seen.firstContact,
	}
	if p, ok := control.members[0].process.(*commandProcess); ok {
		// Behind a wrapper its processor time is not known.
		h.heavy = p.CPU() > lull/2 || seen.firstRecords > 3*lull
	}
	return h
}

// patience is long enough for the consumer to output and commit what it has.
func (h *habits) patience() time.Duration {
	return (h.pace + h.pace/10 + lull).Round(100 * time.Millisecond)
}

// points lists the crash points that the consumer names.
func (h *habits) points() (points []spec.Step) {
	for step := range h.steps {
		if strings.HasPrefix(string(step), spec.PointPrefix) {
			points = append(points, step)
		}
	}
	slices.Sort(points)
	return points
}

// lacks says why a fault cannot be tried on the consumer, or returns "".
func (h *habits) lacks(f spec.Fault) string {
	step := f.Step()
	switch {
	case slices.Contains([]spec.Step{spec.StepWAL, spec.StepBlock, spec.StepPlan, spec.StepCheckpoint}, step):
		return fmt.Sprintf("it has no %s step that the harness can see", step)
	case f.Before == spec.StepEarlyCommit:
		return "a commit is known to be early only after it"
	case f.Target == spec.TargetExecutor:
		return "it has no executors"
	case f.Do == spec.DropCheckpoint || f.Do == spec.Corrupt || f.On == spec.OnWAL || f.On == spec.OnCheckpoint || f.On == spec.OnStore:
		return "the harness cannot reach its files or its offset store"
	case !h.joins && (step == spec.StepJoin || f.Do == spec.Scale || f.Do == spec.Pause):
		return "it joins no group"
	case !h.commits && (step == spec.StepCommit || f.On == spec.OnCommit || f.Do == spec.ExpireOffsets):
		return "it committed nothing to Kafka in the control run; if it is only slow to, raise " + h.opts.Setting("drain")
	case h.opts.Command != nil && !child.CanSignal && (f.Do == spec.Stop || f.Do == spec.Pause):
		return "this system has no signal for it"
	case f.On == spec.OnSink && !h.gated && (!h.stream || f.Do != spec.Slow):
		return h.ungated()
	}
	return ""
}

func (h *habits) ungated() string {
	return "its writes do not pass through the harness; see " + h.opts.Setting("sink-proxy")
}
