package bench

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"time"

	"github.com/offsetlab/offsetlab/sim"
	"github.com/offsetlab/offsetlab/sim/check"
	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/spec"
	"github.com/offsetlab/offsetlab/sim/world"
	"github.com/offsetlab/offsetlab/sim/world/live"
)

// measure adds one run to a row. backlog is nil for a flowing workload.
func (s *session) measure(ctx context.Context, row *Row, backlog *live.Topics) error {
	if row.Workload == Throughput && slices.ContainsFunc(s.plan.Consumers, s.hasReceivers) {
		warmMemory(s.Dir, int64(s.plan.Records)*int64(row.Size))
	}
	runtime.GC() // no run pays for the garbage of the one before
	if i := slices.IndexFunc(s.baselines, func(b Baseline) bool { return b.Name == row.Subject }); i >= 0 {
		return s.measureBaseline(ctx, row, s.baselines[i], backlog)
	}
	scenario, watch := s.plan.scenario(row.Workload, row.Point), stopwatch{left: int64(s.plan.Records)}
	var peak float64
	options := sim.Options{Consumers: []string{row.Subject}, Set: s.plan.Set, World: s.world.Run}
	if backlog != nil {
		options.World = func(ctx context.Context, _ *spec.Scenario, p *world.Program, o world.RunOptions) (*history.History, error) {
			if row.Workload == Memory {
				defer watchHeap(&peak)()
			}
			return backlog.Run(ctx, p, o, watch.observe)
		}
	}
	report, err := sim.Run(ctx, scenario, s.offered, options)
	if err != nil {
		return err
	}
	result := &report.Results[0]
	if err := passed(row.Workload, result); err != nil {
		return err
	}
	row.Verdicts, row.Settings = append(row.Verdicts, result.Verdict), result.Settings
	switch row.Workload {
	case Throughput:
		row.add(s.throughput(row, watch.took, watch.used))
		row.add(sample{WALPerByte: float64(result.Cost.WALBytes) / float64(s.plan.Records) / float64(row.Size),
			Syncs: float64(result.Cost.Syncs), Waited: inMilliseconds(watch.waited)})
	case Memory:
		row.add(sample{PeakHeap: peak / 1e6, Input: float64(s.plan.Records) * float64(row.Size) / 1e6})
	case Latency:
		all := latencies(result.History, scenario.Traffic[0])
		row.add(sample{P50: inMilliseconds(percentile(all, 50)), P99: inMilliseconds(percentile(all, 99))})
	case Recovery:
		if result.Cost.Recovery == 0 {
			return fmt.Errorf("%w: %s output nothing new after its restart", ErrNotPassed, row.Subject)
		}
		row.add(sample{ToRecover: inMilliseconds(result.Cost.Recovery - downtime(result.History)),
			Lost: float64(result.Lost), Duplicated: float64(result.Duplicated), Reread: float64(result.Cost.Reread)})
	}
	return nil
}

// passed allows loss and duplicates only after a kill, where they are the
// consumer's nature and are reported.
func passed(w Workload, r *sim.Result) error {
	killed := w == Recovery && (r.Verdict == check.Loses || r.Verdict == check.Duplicates) && r.Stalled+r.Phantom == 0
	if killed || r.Verdict == check.Clean && r.Owed == r.Produced {
		return nil
	}
	why := fmt.Sprintf("it was asked for only %d of %d records", r.Owed, r.Produced)
	if len(r.Causes) > 0 {
		why = r.Causes[0].Text
	} else if len(r.Notes) > 0 && r.Verdict != check.Clean {
		why = r.Notes[0]
	}
	return fmt.Errorf("%w: the verdict on %s is %q: %s", ErrNotPassed, r.Consumer, r.Verdict, why)
}

func (s *session) measureBaseline(ctx context.Context, row *Row, b Baseline, topics *live.Topics) error {
	backlog := Backlog{Records: s.plan.Records, Size: row.Size}
	backlog.Options, backlog.Topic = topics.Reach(topic)
	before := readUsage()
	took, err := b.Time(ctx, backlog)
	if err != nil {
		return errors.Join(context.Cause(ctx), fmt.Errorf("%s: %w", b.Name, err))
	}
	figures := s.throughput(row, took, readUsage().since(before))
	if b.Name != BareKgo && b.Name != BareAppend { // it may work in another process
		figures = sample{RecordsPerSecond: figures[RecordsPerSecond], MBPerSecond: figures[MBPerSecond]}
	}
	row.add(figures)
	return nil
}

func (s *session) throughput(row *Row, took time.Duration, used usage) sample {
	records := float64(s.plan.Records)
	rate := records / max(took, time.Microsecond).Seconds()
	return sample{RecordsPerSecond: rate, MBPerSecond: rate * float64(row.Size) / 1e6,
		CPUPerRecord: float64(used.cpu) / records, AllocsPerRecord: used.objects / records, BytesPerRecord: used.bytes / records}
}

func inMilliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

// A stopwatch runs from the driver's start to the output of the last record.
// It stands still while the consumer has nothing to do but wait for a timer.
type stopwatch struct {
	left         int64 // records
	began, idled time.Duration
	before       usage

	took, waited time.Duration
	used         usage
}

func (w *stopwatch) observe(e *history.Event, idle time.Duration) {
	switch {
	case e.Kind == history.Start && w.before == usage{}:
		w.began, w.idled, w.before = e.At, idle, readUsage()
	case e.Kind == history.Output && w.left > 0:
		for _, span := range e.IDs {
			w.left -= span.Len()
		}
		if w.left <= 0 {
			w.waited = idle - w.idled
			w.took, w.used = e.At-w.began-w.waited, readUsage().since(w.before)
		}
	}
}

// latencies lists, in order, the time from when each record was due to be sent
// until it was in the sink. A producer that falls behind thus hides nothing.
func latencies(h *history.History, t spec.Traffic) []time.Duration {
	all, apart := make([]time.Duration, 0, t.Records), float64(t.Over)/float64(t.Records)
	for i := range h.Events {
		if e := &h.Events[i]; e.Kind == history.Output {
			for _, span := range e.IDs {
				for id := span.From; id < span.Until; id++ {
					number := id.Seq()*int64(len(h.Streams)) + int64(id.Stream()) // by round-robin
					all = append(all, e.At-*t.At-time.Duration(float64(number)*apart))
				}
			}
		}
	}
	slices.Sort(all)
	return all
}

// percentile is by nearest rank.
func percentile(sorted []time.Duration, p int64) time.Duration {
	return sorted[(int64(len(sorted))*p+99)/100-1]
}

// downtime is from the driver's first exit to its restart, which the harness spends looking at the disk.
func downtime(h *history.History) time.Duration {
	exit := slices.IndexFunc(h.Events, func(e history.Event) bool { return e.Kind == history.Exit })
	after := h.Events[exit:]
	return after[slices.IndexFunc(after, func(e history.Event) bool { return e.Kind == history.Start })].At - after[0].At
}
