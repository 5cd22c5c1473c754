package report

import "io"

// A Listing is a table of names with what they are.
type Listing struct {
	Headers []string
	Rows    [][]string
}

// List writes listings one after another.
func List(w io.Writer, listings ...Listing) error {
	var p page
	for i, l := range listings {
		if i > 0 {
			p.line("")
		}
		p.table(l.Headers, l.Rows, -1, -1)
	}
	return p.flush(w)
}
