package spec_test

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/offsetlab/offsetlab/sim/spec"
)

func TestYAML(t *testing.T) {
	equal(t, `about: "Every part of the format, für alle: 订单."
link: "https://example.com/report#1"
seed: 7
topics: {audit.log: 1, orders: 3}
traffic:
  - {topic: orders, partition: 0, records: 1000}
  - {topic: orders, records: 300, at: 1s, over: 60s, size: 200, keys: 10, skew: 0.5}
  - {topic: audit.log, partition: 1, records: 5, at: 30s, transaction: abort, poison: 0}
config:
  batch.interval: 5s
  outputs: "write,print"
  spark.streaming.backpressure.pid.integral: 0.20
  startingOffsets: "{\"orders\":{\"0\":23,\"1\":-2}}"
consumers:
  - receiver-wal
  - {name: mine, like: direct-auto, config: {checkpoint: off}}
faults:
  - {do: kill, after: output, nth: 3, down: 0s}
  - {do: kill, during: output, records: 7, target: executor, executor: 2}
  - {do: slow, on: sink, for: 120s, times: 2, by: 1.5s}
  - {do: add-partitions, at: 20s, topic: audit.log, to: 2}
  - {do: delete-records, before: "point:Saved", topic: orders, partition: 0, below: 20}
expect:
  mine: {verdict: loses, lost: "!=0", findings: [ahead]}
  receiver-wal: {duplicated: ">0", lost: 0, findings: []}
limit: 172800s
`, string(full().YAML()))
}

var (
	awkward = rapid.SampledFrom([]string{
		"null", "~", "true", "No", "1e3", "0x1F", "010", "<<", "---", "...", "- ", "? ", ": ", " #", "&a", "*a", "!", "|", ">",
		"%", "@", "'", `"`, `\`, ",", "[", "]", "{", "}", " ", "\t", "\n", "\r", "\u0085", "\u2028", "\ufeff", "\ufdd0",
		"lost: >0", "word", "two words", "a/b", "é",
	})
	text = rapid.OneOf(rapid.StringN(0, 12, -1), rapid.Map(rapid.SliceOfN(awkward, 0, 4), func(parts []string) string {
		return strings.Join(parts, "")
	}))
	duration = rapid.Map(rapid.Int64Range(0, int64(spec.MaxTime/2)), func(n int64) time.Duration { return time.Duration(n) })
)

func TestYAMLRoundTrips(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := full()
		s.About, s.Link, s.Seed = text.Draw(t, "about"), text.Draw(t, "link"), rapid.Int64().Draw(t, "seed")
		s.Topics[rapid.StringMatching(`[0-9A-Z.-]{3,6}|null|true|---`).Draw(t, "topic")] = 1
		s.Config = rapid.MapOfN(text, text, 1, 4).Draw(t, "config")
		s.Consumers[1].Like = text.Draw(t, "like")
		s.Consumers[1].Config = rapid.MapOfN(text, text, 1, 4).Draw(t, "own config")
		s.Traffic[1].At, s.Traffic[1].Over = new(duration.Draw(t, "at")), duration.Draw(t, "over")
		s.Traffic[1].Skew = rapid.Float64Range(0, 0.999).Draw(t, "skew")
		s.Faults[0].After = spec.Step(spec.PointPrefix + text.Draw(t, "point") + "x")
		s.Expect[text.Draw(t, "expected")] = spec.Expectation{Counts: map[string]spec.Bound{
			"owed": {Op: rapid.SampledFrom([]string{"", "=", "!=", "<", "<=", ">", ">="}).Draw(t, "op"), N: 3},
		}}
		got, err := spec.Parse("full.yaml", s.YAML())
		if err != nil {
			t.Fatalf("%v\n%s", err, s.YAML())
		}
		if diff := cmp.Diff(s, got); diff != "" {
			t.Fatalf("(-want +got):\n%s\n%s", diff, s.YAML())
		}
	})
}
