package bench

import (
	_ "embed"
	"html/template"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/offsetlab/offsetlab/sim/report/html"
)

//go:embed page.html
var pageText string

// HTML writes the result as one page of plots and tables.
func (r *Result) HTML(w io.Writer) error {
	var body strings.Builder
	err := template.Must(template.New("bench").Parse(pageText)).Execute(&body, map[string]any{"Conditions": r.conditions(), "Tables": r.tables()})
	if err != nil {
		return err
	}
	return html.Page(w, "Benchmarks", template.HTML(body.String()))
}

// A chart has a line for each series over a swept dimension or, with none swept, a bar.
type chart struct {
	Title  string
	Series []series
	// Across and Up label the axes of lines.
	Across, Up []tick
}

type series struct {
	Name, Colour string
	Dashed       bool
	Marks        []mark
}

// A mark places a figure. Its numbers are percentages of the plot's width and height.
type mark struct {
	At, Median, Min, Max float64
	Text                 string
}

type tick struct {
	At   float64
	Text string
}

var colours = []string{"accent", "wary", "good", "odd", "bad", "muted", "ink"}

func (p *Plan) charts(rows []*Row, c column) (charts []chart) {
	// The disk alone is often so much faster that it would flatten the rest.
	rows = slices.DeleteFunc(slices.Clone(rows), func(row *Row) bool { return row.Subject == BareAppend })
	var top float64
	for _, row := range rows {
		top = max(top, row.Figures[c.unit].Max)
	}
	step := tickStep(top)
	top = step * max(math.Ceil(top/step), 1)
	place := func(row *Row, at float64) mark {
		f := row.Figures[c.unit]
		return mark{at, percent(f.Median / top), percent(f.Min / top), percent(f.Max / top), f.spread()}
	}
	for _, d := range dimensions {
		if !d.swept(p) {
			continue
		}
		shown, held := p.hold(rows, d)
		lines := chart{Title: c.heading + " by " + d.name + held}
		for value := 0.0; value < top+step/2; value += step {
			lines.Up = append(lines.Up, tick{percent(value / top), number(value)})
		}
		lines.draw(shown, d, place)
		if len(lines.Across) > 0 {
			charts = append(charts, lines)
		}
	}
	if charts != nil {
		return charts
	}
	bars := chart{Title: c.heading}
	for _, row := range rows {
		s := bars.series(row.Subject)
		s.Marks = append(s.Marks, place(row, 0))
	}
	return []chart{bars}
}

// values lists those that the rows have for d, in order.
func (d dimension) values(rows []*Row) (values []int64) {
	for _, row := range rows {
		if value := d.of(row.Point); value != 0 {
			values = append(values, value)
		}
	}
	slices.Sort(values)
	return slices.Compact(values)
}

// hold keeps the rows that have the highest value of each dimension but free, and says so.
func (p *Plan) hold(rows []*Row, free dimension) (kept []*Row, text string) {
	kept = slices.Clone(rows)
	for _, d := range dimensions {
		if values := d.values(rows); d.swept(p) && d.name != free.name && len(values) > 0 {
			highest := slices.Max(values)
			kept = slices.DeleteFunc(kept, func(row *Row) bool { return d.of(row.Point) != 0 && d.of(row.Point) != highest })
			text += ", " + d.name + "=" + d.text(highest)
		}
	}
	return kept, text
}

// draw spaces the values of d evenly. A subject to which d makes no difference is a level line.
func (c *chart) draw(rows []*Row, d dimension, place func(*Row, float64) mark) {
	values := d.values(rows)
	for i, value := range values {
		at := percent((float64(i) + 0.5) / float64(len(values)))
		c.Across = append(c.Across, tick{at, d.text(value)})
		for _, row := range rows {
			if own := d.of(row.Point); own == value || own == 0 {
				s := c.series(row.Subject)
				s.Marks = append(s.Marks, place(row, at))
			}
		}
	}
}

func (c *chart) series(name string) *series {
	i := slices.IndexFunc(c.Series, func(s series) bool { return s.Name == name })
	if i < 0 {
		i = len(c.Series)
		c.Series = append(c.Series, series{Name: name, Colour: colours[i%len(colours)], Dashed: i/len(colours)%2 == 1})
	}
	return &c.Series[i]
}

// tickStep is 1, 2 or 5 times a power of ten, and divides top into up to five parts.
func tickStep(top float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(max(top, 1e-3)/5)))
	for _, factor := range []float64{1, 2, 5} {
		if top <= 5*factor*power {
			return factor * power
		}
	}
	return 10 * power
}

func percent(share float64) float64 { return math.Round(share*1000) / 10 }
