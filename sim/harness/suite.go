package harness

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/offsetlab/offsetlab/sim/explore"
	"github.com/offsetlab/offsetlab/sim/spec"
)

// A plan is one trial to run.
type plan struct {
	// name is fit for a file or a flag. kind and where name its window.
	name, kind, where string
	scenario          *spec.Scenario
	// unfit says why the trial cannot be tried, if it cannot.
	unfit string
}

// Kinds of trial besides those of package explore.
const (
	kindSlowSink    = "slow sink"
	kindFailingSink = "failing sink"
	kindCommit      = "commit trouble"
	kindRebalance   = "rebalance"
	kindZombie      = "zombie"
	kindBrokers     = "broker trouble"
	kindTraffic     = "unusual traffic"
)

const (
	// burst is how many records each partition gets at the start.
	burst = 6
	// act parts the stages of a trial. The clock jumps over what is left of one
	// when the consumer has caught up.
	act = time.Minute
	// slowCommit outlasts the deadlines that applications commonly put on a commit.
	slowCommit = 3 * time.Second
	// A stream outlasts a rebalance at the default heartbeat interval.
	streamRecords, streamLength = 30, 6 * time.Second
	denseStreamRecords          = 90
	// A backlog is larger than common limits on a poll or a batch, unless the
	// consumer would take more than half the drain over it.
	backlogRecords = 1100
)

// A suite builds the standard trials for one consumer.
type suite struct {
	opts   *Options
	habits *habits
	plans  []plan
}

// topics returns the consumer's topics with their partitions.
func (s *suite) topics() map[string]int {
	if s.opts.Scenario != nil {
		return s.opts.Scenario.Topics
	}
	topics := map[string]int{}
	for _, topic := range s.opts.Topics {
		topics[topic] = s.opts.Partitions
	}
	return topics
}

// wave sends so many records to each partition.
func (s *suite) wave(at time.Duration, records int) (traffic []spec.Traffic) {
	for _, topic := range s.opts.Topics {
		for partition := range s.topics()[topic] {
			traffic = append(traffic, spec.Traffic{Topic: topic, Partition: &partition, Records: records, At: &at, Keys: 2 * burst})
		}
	}
	return traffic
}

// stream sends records one by one.
func (s *suite) stream(records int, over time.Duration) (traffic []spec.Traffic) {
	for _, topic := range s.opts.Topics {
		traffic = append(traffic, spec.Traffic{Topic: topic, Records: max(records/len(s.opts.Topics), 1), At: new(time.Duration), Over: over})
	}
	return traffic
}

const controlName = "control"

func (s *suite) control() plan {
	return plan{name: controlName, scenario: &spec.Scenario{Name: controlName, Topics: s.topics(), Traffic: s.wave(0, burst)}}
}

// add plans a trial. Each ends with two more records on every partition: a
// later commit can then pass a record that was dropped, and when they are out,
// so is whatever the consumer was going to repeat.
func (s *suite) add(kind, name, where string, traffic []spec.Traffic, faults ...spec.Fault) *plan {
	p := plan{name: name, kind: kind, where: where}
	for _, f := range faults {
		p.unfit = cmp.Or(p.unfit, s.habits.lacks(f))
	}
	p.scenario = &spec.Scenario{Name: name, Seed: s.opts.Seed, Topics: s.topics(), Traffic: slices.Concat(traffic, s.wave(3*act, 2)), Faults: faults}
	s.plans = append(s.plans, p)
	return &s.plans[len(s.plans)-1]
}

// killIfEarly strikes at the worst moment, if the consumer has one.
var killIfEarly = spec.Fault{Do: spec.Kill, After: spec.StepEarlyCommit}

func at(when time.Duration, f spec.Fault) spec.Fault {
	f.At = &when
	return f
}

// midBatch aims a fault inside the first records.
func (s *suite) midBatch(f spec.Fault) spec.Fault {
	f.During, f.Records = spec.StepOutput, s.middle()
	return f
}

// middle is how many records of a wave come before a fault inside it: half a
// partition's, and as many more as the seed says, short of either end.
func (s *suite) middle() int {
	places := uint64(burst*len(s.wave(0, burst)) - 2)
	return 1 + int((burst/2-1+uint64(s.opts.Seed))%places)
}

func (s *suite) standard() []plan {
	s.kills()
	s.restarts()
	s.sinkTrouble()
	s.commitTrouble()
	s.rebalances()
	s.oddities()
	return s.plans
}

func (s *suite) kills() {
	first := s.wave(0, burst)
	s.add(explore.KindKill, "kill-mid-batch", "during output", first, s.midBatch(spec.Fault{Do: spec.Kill}))
	for _, step := range []spec.Step{spec.StepCommit, spec.StepOutput, spec.StepFetch, spec.StepJoin} {
		s.add(explore.KindKill, "kill-after-"+string(step), "after "+string(step), first, spec.Fault{Do: spec.Kill, After: step})
		s.add(explore.KindKill, "kill-before-"+string(step), "before "+string(step), first, spec.Fault{Do: spec.Kill, Before: step})
	}
	s.add(explore.KindKill, "kill-early-commit", "after an early commit, or else when idle", first, killIfEarly, at(act, spec.Fault{Do: spec.Kill}))
	// The second wave meets a consumer that has a position, and a second batch.
	again := slices.Concat(first, s.wave(act, burst))
	s.add(explore.KindKill, "kill-mid-second-batch", "during output", again,
		spec.Fault{Do: spec.Kill, During: spec.StepOutput, Records: burst*len(first) + s.middle()})
	s.add(explore.KindKill, "kill-after-second-commit", "after commit", again, spec.Fault{Do: spec.Kill, After: spec.StepCommit, Nth: 2})
	for _, point := range s.habits.points() {
		name := strings.TrimPrefix(string(point), spec.PointPrefix)
		for _, nth := range slices.Compact([]int{1, (s.habits.steps[point] + 1) / 2}) {
			s.add(explore.KindKill, fmt.Sprintf("kill-at-%s-%d", name, nth), "at the point "+name, first, spec.Fault{Do: spec.Kill, After: point, Nth: nth})
		}
	}
}

func (s *suite) restarts() {
	first, whileDown := s.wave(0, burst), s.wave(act+spec.DefaultDown/2, 3)
	stop, kill := spec.Fault{Do: spec.Stop}, spec.Fault{Do: spec.Kill}
	s.add(explore.KindStop, "stop-idle", "when idle", first, at(act, stop))
	s.add(explore.KindStop, "stop-mid-batch", "during output", first, s.midBatch(stop))
	s.add(explore.KindStop, "stop-in-stream", "in a stream of records", s.stream(streamRecords/2, lull),
		spec.Fault{Do: spec.Stop, After: spec.StepFetch, Nth: 2})
	// The last partition has no record, and so no commit, until the consumer is down.
	busy := first[:max(len(first)-1, 1)]
	s.add(explore.KindStop, "stop-then-records", "before records arrive", slices.Concat(busy, whileDown), at(act, stop))
	s.add(explore.KindKill, "kill-then-records", "before records arrive", slices.Concat(busy, whileDown), at(act, kill))
}

// holdAll blocks every write, from before the first.
func holdAll(length time.Duration) spec.Fault {
	return spec.Fault{Do: spec.Slow, On: spec.OnSink, Before: spec.StepFetch, For: length}
}

// brief is a hold that outlasts the consumer's output, but not its commit timer.
func (s *suite) brief() time.Duration {
	return (lull + s.habits.latency).Round(100 * time.Millisecond)
}

// outage outlasts a write's deadline and a few retries. A consumer that doubles
// its pauses is still back within the drain.
func (s *suite) outage() time.Duration { return s.opts.Drain * 4 / 5 }

// gatedOnly marks a trial that needs to single out one write.
func (s *suite) gatedOnly(p *plan) {
	if !s.habits.gated {
		p.unfit = s.habits.ungated()
	}
}

func (s *suite) sinkTrouble() {
	first, long := s.wave(0, burst), s.habits.patience()
	slow := spec.Fault{Do: spec.Slow, On: spec.OnSink, By: long}
	s.add(kindSlowSink, "hold-all-writes", "while every write is held", first, holdAll(long), killIfEarly)
	s.gatedOnly(s.add(kindSlowSink, "hold-first-write", "while one write is held", first, slow, killIfEarly))
	s.gatedOnly(s.add(kindSlowSink, "hold-one-write", "while one write is held", slices.Concat(first, s.wave(lull/4, 2)),
		s.midBatch(slow), killIfEarly))
	s.add(kindSlowSink, "stop-with-writes-held", "in a graceful stop", first, holdAll(s.brief()), at(lull/2, spec.Fault{Do: spec.Stop}), killIfEarly)
	slow.By = s.outage()
	s.gatedOnly(s.add(kindSlowSink, "slow-write", "after a slow write", first, s.midBatch(slow)))

	fail := spec.Fault{Do: spec.Fail, On: spec.OnSink}
	s.add(kindFailingSink, "fail-first-write", "at the first write", first, fail)
	s.add(kindFailingSink, "fail-one-write", "during output", first, s.midBatch(fail))
	fail.For = s.outage()
	s.add(kindFailingSink, "sink-outage", "during output", first, s.midBatch(fail))
	s.add(kindFailingSink, "stop-in-outage", "in a graceful stop", first, s.midBatch(fail), at(lull/2, spec.Fault{Do: spec.Stop}))
	answers := 1
	if len(s.opts.SinkProxies) > 0 { // a transaction takes several, and its last matters most
		answers = min(4, s.habits.steps[spec.StepOutput])
	}
	for nth := 1; nth <= answers; nth++ {
		s.add(kindFailingSink, fmt.Sprintf("lose-sink-answer-%d", nth), "after a write", first,
			spec.Fault{Do: spec.LoseReply, On: spec.OnSink, Before: spec.StepOutput, Nth: nth})
	}
}

func (s *suite) commitTrouble() {
	first := s.wave(0, burst)
	fail := spec.Fault{Do: spec.Fail, On: spec.OnCommit}
	s.add(kindCommit, "fail-commit", "at a failed commit", first, fail)
	s.add(kindCommit, "fail-commit-then-kill", "after a failed commit", first, fail, spec.Fault{Do: spec.Kill, Before: spec.StepCommit, Nth: 2})
	s.add(kindCommit, "slow-commit", "at a slow commit", first, spec.Fault{Do: spec.Slow, On: spec.OnCommit, By: slowCommit})
	s.add(kindCommit, "lose-commit-answer", "at an unanswered commit", first, spec.Fault{Do: spec.LoseReply, On: spec.OnCommit})
}

func (s *suite) rebalances() {
	first := s.wave(0, burst)
	// Every partition gets a record at once, so that the one which stays has work in flight too.
	// The closer they follow, the less often a rebalance finds the consumer's hands empty.
	steady := s.wave(0, min(max(s.affordable(streamLength/2)/len(first), streamRecords), denseStreamRecords))
	for i := range steady {
		steady[i].Over = streamLength
	}
	// If the rebalance drops the records that come next, others must still follow them.
	twice := slices.Concat(first, s.wave(act, 2))
	grow := spec.Fault{Do: spec.Scale, To: 2, After: spec.StepFetch}
	s.add(kindRebalance, "second-member-in-stream", "in a stream of records", steady,
		grow, at(streamLength/2, spec.Fault{Do: spec.Scale, To: 3}))
	s.add(kindRebalance, "second-member-writes-held", "while every write is held", twice, holdAll(s.brief()), grow, killIfEarly)
	s.gatedOnly(s.add(kindRebalance, "second-member-one-write-held", "while one write is held", twice,
		s.midBatch(spec.Fault{Do: spec.Slow, On: spec.OnSink, By: s.brief()}), grow))
	s.add(kindRebalance, "member-comes-and-goes", "in a stream of records", steady,
		grow, at(streamLength/3, spec.Fault{Do: spec.Scale, To: 1}), at(streamLength*2/3, spec.Fault{Do: spec.Scale, To: 2}))
	// In the end the first member is alone again, and must take up what it gave away.
	shrink := at(act, spec.Fault{Do: spec.Scale, To: 1})
	s.add(kindRebalance, "second-member-leaves", "when partitions come back", first, grow, shrink)
	pause := spec.Fault{Do: spec.Pause, For: s.brief()}
	s.add(kindZombie, "zombie-mid-batch", "during output", first, s.midBatch(pause))
	s.add(kindZombie, "zombie-stays", "when partitions come back", first, s.midBatch(pause), shrink)
	pause.Before = spec.StepCommit
	s.add(kindZombie, "zombie-before-commit", "before commit", first, pause)
}

// uneven gives neighbouring partitions different offsets, so that one's cannot pass for another's.
func (s *suite) uneven() []spec.Traffic {
	traffic := s.wave(0, burst)
	for i := range traffic {
		traffic[i].Records = []int{burst / 3, burst, burst * 2 / 3}[i%3]
	}
	return traffic
}

// backlog fills the first partition with as many records as the consumer can take in good time.
func (s *suite) backlog() []spec.Traffic {
	traffic := s.wave(0, burst)
	traffic[0].Records = min(max(s.affordable(s.opts.Drain/2), burst), backlogRecords)
	return traffic
}

// affordable is how many records the consumer can output in a time, going by the control run.
func (s *suite) affordable(in time.Duration) int {
	each := max(s.habits.latency/time.Duration(burst*len(s.wave(0, burst))), time.Microsecond)
	return int(in / each)
}

func (s *suite) oddities() {
	first, kill := s.wave(0, burst), at(act, spec.Fault{Do: spec.Kill})
	s.add(kindTraffic, "uneven-partitions", "at unequal offsets", slices.Concat(s.uneven(), s.wave(act+spec.DefaultDown/2, burst)), kill)
	backlog := s.backlog()
	s.add(kindTraffic, "backlog", "after a backlog", backlog, killIfEarly, kill)
	s.add(kindTraffic, "kill-mid-backlog", "inside a backlog", backlog, spec.Fault{Do: spec.Kill, During: spec.StepOutput, Records: backlog[0].Records/2 + 1})
	s.add(kindBrokers, "fail-fetch", "at a failed fetch", first, spec.Fault{Do: spec.Fail, On: spec.OnFetch})
	s.add(kindTraffic, "trickle", "after single records", s.stream(2*len(first), 2*lull), at(act, spec.Fault{Do: spec.Stop}))
	s.add(kindBrokers, "move-leader", "after fetch", first, spec.Fault{Do: spec.MoveLeader, After: spec.StepFetch})
	var transactions []spec.Traffic
	for _, end := range []spec.Transaction{spec.Commit, spec.Abort, spec.Commit} {
		for _, t := range s.wave(0, 2) {
			t.Transaction = end
			transactions = append(transactions, t)
		}
	}
	s.add(kindTraffic, "transactions", "after transactions", transactions, kill)
}

// onTop adds a kill or a stop around the first and the middle of each kind
// of step to a scenario that took those steps.
func (s *suite) onTop(base *spec.Scenario, steps map[spec.Step]int) []plan {
	add := func(kind, name, where string, f spec.Fault) {
		scenario := base.Clone()
		scenario.Faults = append(scenario.Faults, f)
		if s.habits.lacks(f) == "" {
			s.plans = append(s.plans, plan{name: name, kind: kind, where: where, scenario: scenario})
		}
	}
	if steps[spec.StepCommit] > 0 {
		add(explore.KindKill, "kill-early-commit", "after a commit that is ahead of the output", killIfEarly)
	}
	for _, step := range append([]spec.Step{spec.StepCommit, spec.StepOutput, spec.StepFetch}, s.habits.points()...) {
		for _, nth := range slices.Compact([]int{min(1, steps[step]), (steps[step] + 1) / 2}) {
			if place := fmt.Sprintf("%s-%d", strings.TrimPrefix(string(step), spec.PointPrefix), nth); nth > 0 {
				add(explore.KindKill, "kill-before-"+place, "before "+string(step), spec.Fault{Do: spec.Kill, Before: step, Nth: nth})
				add(explore.KindKill, "kill-after-"+place, "after "+string(step), spec.Fault{Do: spec.Kill, After: step, Nth: nth})
				add(explore.KindStop, "stop-after-"+place, "after "+string(step), spec.Fault{Do: spec.Stop, After: step, Nth: nth})
			}
		}
	}
	return s.plans
}
