package report

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestTableShowsEveryCellWholeInAnyWidth(t *testing.T) {
	headers := []string{"scenario", "a", "b", "c"}
	rows := [][]string{{"first", "lost 1234\ndup 5", "inconclusive", "clean"}}
	for width, want := range map[int]string{
		40: `
scenario  a          b             c
----------------------------------------
first     lost 1234  inconclusive  clean
          dup 5
`,
		39: `
scenario  a          b
---------------------------------
first     lost 1234  inconclusive
          dup 5

scenario  c
---------------
first     clean
`} {
		var p page
		var got strings.Builder
		p.bands(headers, rows, width)
		if err := p.flush(&got); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(want[1:], got.String()); diff != "" {
			t.Errorf("in %d columns (-want +got):\n%s", width, diff)
		}
	}
}
