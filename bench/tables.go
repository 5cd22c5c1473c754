package bench

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/offsetlab/offsetlab/sim/report"
)

// A table is part of a result in words, for the terminal and for the page.
type table struct {
	Heading, Note string
	Headers       []string
	Rows          [][]string
	// Numbers is how many columns after the first hold numbers.
	Numbers int
	Charts  []chart
}

// conditions tell how the figures came about.
func (r *Result) conditions() []string {
	e, p := &r.Environment, &r.Plan
	lines := []string{
		Caveat,
		fmt.Sprintf("Machine: %d cores of %s, %d GB, %s/%s. Files: %s, synced by %s.", e.Cores, e.CPU, e.MemoryMB/1000, e.OS, e.Arch, e.FileSystem, p.Sync),
		fmt.Sprintf("Brokers: %s, %s.", e.Broker, e.BrokerVersion),
		fmt.Sprintf("Versions: offsetlab %s, %s, franz-go %s.", e.Offsetlab, e.Go, e.FranzGo),
		fmt.Sprintf("Plan: partitions %s; receivers %s; record size %s; batch interval %s; seed %d.",
			list(p.Partitions), list(p.Receivers), list(p.Sizes), list(p.Intervals), p.Seed),
	}
	if len(p.Set) > 0 {
		lines = append(lines, "Settings: "+strings.TrimPrefix(fmt.Sprint(p.Set), "map")+".")
	}
	return append(lines, fmt.Sprintf("Each figure is the median of the interleaved repeats (%d) after a warm-up, with the lowest and highest in brackets.", p.Repeats))
}

func list[T any](values []T) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(values), "[]"), " ", ", ")
}

func (p *Plan) describe(w Workload) (heading, note string) {
	switch w {
	case Throughput:
		return fmt.Sprintf("Throughput on a backlog of %s records", number(float64(p.Records))),
			"The wait for ticks is not timed. CPU and allocations are per record, for the whole process.\n" +
				"x limit: the WAL receiver against the slower of the plain receiver and bare-append."
	case Memory:
		return fmt.Sprintf("Memory on a backlog of %s records", number(float64(p.Records))), "The live heap, without the embedded brokers' log."
	case Latency:
		return fmt.Sprintf("Latency at %s records/s", number(float64(p.Rate))), "From when a record is due to be sent until it is in the sink."
	}
	return fmt.Sprintf("Recovery from a driver kill at %s records/s", number(float64(p.Rate))),
		"From the restart to the first new output. A real job also waits for its old session to time out."
}

func (r *Result) tables() (tables []table) {
	for _, w := range Workloads() {
		rows := slices.DeleteFunc(slices.Clone(r.Rows), func(row *Row) bool { return row.Workload != w })
		if len(rows) == 0 {
			continue
		}
		shown := slices.DeleteFunc(slices.Clone(columns[w]), func(c column) bool {
			return !slices.ContainsFunc(rows, func(row *Row) bool { return row.Figures[c.unit].Samples != nil })
		})
		t := table{Headers: []string{"subject"}, Numbers: len(shown)}
		t.Heading, t.Note = r.Plan.describe(w)
		for _, c := range shown {
			t.Headers = append(t.Headers, c.heading)
			if c.leading {
				t.Charts = append(t.Charts, r.Plan.charts(rows, c)...)
			}
		}
		t.Headers = append(t.Headers, "verdict")
		for _, row := range rows {
			t.Rows = append(t.Rows, r.Plan.cells(row, shown))
		}
		tables = append(tables, t)
	}
	if r.Comparison != nil {
		tables = append(tables, r.Comparison.tables(&r.Plan)...)
	}
	return tables
}

func (p *Plan) cells(row *Row, shown []column) []string {
	cells := []string{p.label(row.Case)}
	for _, c := range shown {
		switch f, ok := row.Figures[c.unit]; {
		case !ok:
			cells = append(cells, "-")
		case c.leading:
			cells = append(cells, f.spread())
		default:
			cells = append(cells, number(f.Median))
		}
	}
	return append(cells, cmp.Or(list(slices.Compact(slices.Sorted(slices.Values(row.Verdicts)))), "-"))
}

func (c *Comparison) tables(p *Plan) []table {
	differences := table{Heading: "What differs from the run of " + c.Earlier.Format(time.DateTime+" MST"), Headers: []string{"what", "before", "now"}}
	for _, d := range c.Differences {
		differences.Rows = append(differences.Rows, []string{d.What, cmp.Or(d.Before, "-"), cmp.Or(d.Now, "-")})
	}
	if len(c.Differences) == 0 {
		differences.Note = "Nothing in the plan, the settings, the versions or the machine."
	}
	changes, within := table{Heading: "Figures, before and now", Headers: []string{"figure", "before", "now", "change", "spread"}, Numbers: 3}, 0
	for _, change := range c.Changes {
		by, verdict := "-", "outside"
		if change.Before.Median != 0 {
			by = fmt.Sprintf("%+.0f%%", 100*(change.Now.Median/change.Before.Median-1))
		}
		if change.Within {
			verdict, within = "within", within+1
		}
		changes.Rows = append(changes.Rows, []string{p.label(change.Case) + " " + change.Unit, change.Before.spread(), change.Now.spread(), by, verdict})
	}
	changes.Note = fmt.Sprintf("%d of %d are within the spread: their ranges overlap.", within, len(c.Changes))
	if len(c.Changes) == 0 {
		changes.Note = "The two runs have no case in common."
	}
	return []table{differences, changes}
}

// Text writes the result as tables.
func (r *Result) Text(w io.Writer) error {
	_, err := fmt.Fprintln(w, strings.Join(r.conditions(), "\n"))
	for _, t := range r.tables() {
		err = cmp.Or(err, report.Table(w, t.Heading, t.Headers, t.Rows, t.Numbers, t.Note))
	}
	return err
}

// Benchstat writes the result in Go's benchmark format, a line for each repeat.
func (r *Result) Benchstat(w io.Writer) error {
	var out strings.Builder
	e := &r.Environment
	fmt.Fprintf(&out, "note: %s\ngoos: %s\ngoarch: %s\ncpu: %s\nbroker: %s\nfs: %s\nsync: %s\n", Caveat, e.OS, e.Arch, e.CPU, e.Broker, e.FileSystem, r.Plan.Sync)
	for _, row := range r.Rows {
		name := string(row.Workload)
		for repeat := range r.Plan.Repeats {
			fmt.Fprintf(&out, "Benchmark%s%s/subject=%s-%d 1", strings.ToUpper(name[:1]), name[1:], row.label("/", func(dimension) bool { return true }), e.Cores)
			for _, c := range columns[row.Workload] {
				if samples := row.Figures[c.unit].Samples; repeat < len(samples) {
					fmt.Fprintf(&out, " %.6g %s", samples[repeat], c.unit)
				}
			}
			out.WriteByte('\n')
		}
	}
	_, err := io.WriteString(w, out.String())
	return err
}
