package bench

import (
	"fmt"
	"math"
	"strconv"
	"time"
)

// The units of figures, which are also their keys in the saved format and their names for benchstat.
const (
	RecordsPerSecond = "records/s"
	MBPerSecond      = "MB/s"       // of values
	OfKgo            = "x-bare-kgo" // records/s over that of BareKgo
	OfLimit          = "x-limit"    // the WAL receiver's, over the lower of the plain receiver's and BareAppend's
	CPUPerRecord     = "cpu-ns/record"
	AllocsPerRecord  = "allocs/record"
	BytesPerRecord   = "alloc-B/record"
	WALPerByte       = "WAL-B/B"
	Syncs            = "syncs"
	Waited           = "waited-ms" // for ticks, and left out of the time

	PeakHeap = "heap-MB"
	Input    = "input-MB"

	P50 = "p50-ms"
	P99 = "p99-ms"

	ToRecover  = "recover-ms"
	Lost       = "lost"
	Duplicated = "duplicated"
	Reread     = "reread"
)

// A column shows one unit.
type column struct {
	unit, heading string
	// leading figures are shown with their spread, plotted and compared.
	leading bool
}

var columns = map[Workload][]column{
	Throughput: {{RecordsPerSecond, "records/s", true}, {MBPerSecond, "MB/s", false}, {OfKgo, "x kgo", false}, {OfLimit, "x limit", false},
		{CPUPerRecord, "CPU ns", false}, {AllocsPerRecord, "allocs", false}, {BytesPerRecord, "alloc B", false},
		{WALPerByte, "WAL B/B", false}, {Syncs, "syncs", false}, {Waited, "waited ms", false}},
	Memory:   {{PeakHeap, "peak heap MB", true}, {Input, "input MB", false}},
	Latency:  {{P50, "p50 ms", true}, {P99, "p99 ms", true}},
	Recovery: {{ToRecover, "to recover ms", true}, {Lost, "lost", false}, {Duplicated, "duplicated", false}, {Reread, "read again", false}},
}

// number has three significant digits, or all those of a whole number below 100,000.
func number(v float64) string {
	switch {
	case v >= 1e6:
		return number(v/1e6) + "M"
	case v >= 1e5:
		return number(v/1e3) + "k"
	case v >= 100 || v == math.Trunc(v):
		return strconv.FormatFloat(v, 'f', 0, 64)
	case v >= 10:
		return strconv.FormatFloat(v, 'f', 1, 64)
	case v >= 0.1:
		return strconv.FormatFloat(v, 'f', 2, 64)
	}
	return strconv.FormatFloat(v, 'f', 4, 64)
}

// spread is the median, then the lowest and the highest repeat.
func (f Figure) spread() string {
	if len(f.Samples) < 2 {
		return number(f.Median)
	}
	return fmt.Sprintf("%s (%s-%s)", number(f.Median), number(f.Min), number(f.Max))
}

// A dimension is something that a plan can sweep.
type dimension struct {
	name  string
	of    func(Point) int64 // 0 where it makes no difference
	text  func(int64) string
	swept func(*Plan) bool
}

func whole(n int64) string { return strconv.FormatInt(n, 10) }

var dimensions = []dimension{
	{"partitions", func(p Point) int64 { return int64(p.Partitions) }, whole, func(p *Plan) bool { return len(p.Partitions) > 1 }},
	{"receivers", func(p Point) int64 { return int64(p.Receivers) }, whole, func(p *Plan) bool { return len(p.Receivers) > 1 }},
	{"size", func(p Point) int64 { return int64(p.Size) }, whole, func(p *Plan) bool { return len(p.Sizes) > 1 }},
	{"interval", func(p Point) int64 { return int64(p.Interval) }, func(n int64) string { return time.Duration(n).String() },
		func(p *Plan) bool { return len(p.Intervals) > 1 }},
}

// label names a case by its subject and the dimensions that are shown.
func (c Case) label(separator string, shown func(dimension) bool) string {
	label := c.Subject
	for _, d := range dimensions {
		if value := d.of(c.Point); value != 0 && shown(d) {
			label += separator + d.name + "=" + d.text(value)
		}
	}
	return label
}

func (p *Plan) label(c Case) string {
	return c.label(" ", func(d dimension) bool { return d.swept(p) })
}
