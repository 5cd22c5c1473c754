package direct

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/offsetlab/offsetlab/sim/world"
)

// oneLog is a partition that answers each fetch with at most two records.
type oneLog struct {
	world.Kafka
	records []world.Record
}

// logOf puts each word at the offset of its place. A dash is a gap.
func logOf(words string) (log oneLog) {
	for offset, word := range strings.Fields(words) {
		if word != "-" {
			log.records = append(log.records, world.Record{Offset: int64(offset), Value: []byte(word)})
		}
	}
	return log
}

func (l oneLog) Fetch(from []world.Position, _ int, _ time.Duration) ([]world.Fetched, error) {
	for records := range slices.Chunk(l.records[countBelow(l.records, from[0].Offset):], 2) {
		return []world.Fetched{{Records: records, Next: records[len(records)-1].Offset + 1}}, nil
	}
	return nil, nil
}

// The first and third cases are those of Spark's KafkaRDDSuite.
func TestReaders(t *testing.T) {
	for name, c := range map[string]struct {
		read        func(reader, world.Range, emitFunc) error
		log         string
		from, until int64
		want, fails string
	}{
		"a range past the end fails":        {reader.consecutive, "a b c d", 0, 5, "a b c d", "after polling"},
		"a range stops at its end":          {reader.consecutive, "a b c d", 1, 2, "b", ""},
		"compacted records are passed over": {reader.compacted, "- a2 - - c2 - b3", 0, 7, "a2 c2 b3", ""},
		"a gap fails by default":            {reader.consecutive, "a - c", 0, 3, "a", "wrong record"},
		"a gap at the tail times out":       {reader.compacted, "a b -", 0, 3, "a b", "after polling"},
		"a later record ends a gap":         {reader.compacted, "a b - d", 0, 3, "a b", ""},
		"an all-gap range emits a stranger": {reader.compacted, "a - - d e", 1, 3, "d", ""},
	} {
		var got []string
		err := c.read(reader{kafka: logOf(c.log)}, world.Range{From: c.from, Until: c.until}, func(records []world.Record) error {
			for _, r := range records {
				got = append(got, string(r.Value))
			}
			return nil
		})
		if diff := cmp.Diff(strings.Fields(c.want), got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
		if (err == nil) != (c.fails == "") || err != nil && !strings.Contains(err.Error(), c.fails) {
			t.Errorf("%s: got error %v, want %q", name, err, c.fails)
		}
	}
}
