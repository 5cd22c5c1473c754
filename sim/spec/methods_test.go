package spec_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/offsetlab/offsetlab/sim/spec"
)

func TestCloneSharesNothing(t *testing.T) {
	s := full()
	c := s.Clone()
	equal(t, s, c)
	c.Topics["orders"], c.Config["a"], c.Consumers[1].Config["a"] = 9, "b", "b"
	*c.Traffic[2].Partition, *c.Traffic[2].At, *c.Traffic[2].Poison = 9, 9, 9
	*c.Faults[0].Down, *c.Faults[3].At, *c.Faults[4].Partition, c.Faults[0].Nth = 9, 9, 9, 9
	c.Expect["mine"].Counts["lost"], c.Expect["mine"].Findings[0] = spec.Bound{}, "behind"
	equal(t, full(), s)
}

func TestFaultWords(t *testing.T) {
	var got []string
	for _, f := range append(full().Faults, spec.Fault{Do: spec.BrokerDown, At: new(time.Hour)}) {
		got = append(got, f.String())
	}
	equal(t, []string{
		"kill the driver after output 3, down 0s",
		"kill executor 2 after 7 records of output 1, down 10s",
		"slow the sink by 1.5s from the start, 2 times, for 120s",
		"grow audit.log to 2 partitions at 20s",
		"delete the records of orders/0 below offset 20 before point:Saved 1",
		"take a broker down at 3600s",
	}, got)
}

func TestEveryActionTakesItsFields(t *testing.T) {
	values := map[string]string{
		"executor": "1", "down": "1s", "on": "checkpoint", "for": "1s", "times": "1", "by": "1s",
		"topic": "orders", "partition": "0", "below": "1", "to": "4",
	}
	for _, action := range spec.Actions() {
		fields, _, _ := action.Syntax()
		if values["target"] = "driver"; slices.Contains(fields, "executor") {
			values["target"] = "executor"
		}
		fault := fmt.Sprintf("do: %s, at: 1s", action)
		for _, field := range fields {
			fault += fmt.Sprintf(", %s: %s", field, values[field])
		}
		if words := parse(t, withFaults("{"+fault+"}")).Faults[0].String(); strings.Contains(words, "{") {
			t.Errorf("%s reads %q", action, words)
		}
		for field, value := range values {
			_, err := spec.Parse("f.yaml", []byte(withFaults(fmt.Sprintf("{%s, %s: %s}", fault, field, value))))
			if !slices.Contains(fields, field) && !strings.Contains(fmt.Sprint(err), "means nothing") {
				t.Errorf("%s with %s: %v", action, field, err)
			}
		}
	}
}

func TestBounds(t *testing.T) {
	got := map[string][3]bool{}
	for _, op := range []string{"", "!=", "<", "<=", ">", ">="} {
		b := spec.Bound{Op: op, N: 5}
		got[b.String()] = [3]bool{b.Holds(4), b.Holds(5), b.Holds(6)}
	}
	equal(t, map[string][3]bool{
		"5": {false, true, false}, "!=5": {true, false, true},
		"<5": {true, false, false}, "<=5": {true, true, false},
		">5": {false, false, true}, ">=5": {false, true, true},
	}, got)
}

func TestParseDuration(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"0": 0, "500ms": 500 * time.Millisecond, "5 s": 5 * time.Second, "2MIN": 2 * time.Minute, "10 seconds": 10 * time.Second,
		"1h 30m": 90 * time.Minute, "1.5d": 36 * time.Hour, "-1µs": -time.Microsecond,
	} {
		if got, err := spec.ParseDuration(text); got != want || err != nil {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "5", "s", "1m30", "1,5s", "5 years", "200000d", "2000000h2000000h"} {
		if got, err := spec.ParseDuration(text); err == nil {
			t.Errorf("%q: got %v", text, got)
		}
	}
}

func BenchmarkValidate(b *testing.B) {
	for s := full(); b.Loop(); {
		if err := s.Validate(); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkParse(b *testing.B) {
	for data := []byte(fullText(b)); b.Loop(); {
		if _, err := spec.Parse(fullFile, data); err != nil {
			b.Fatal(err)
		}
	}
}

func TestFormatDuration(t *testing.T) {
	for d, want := range map[time.Duration]string{
		0: "0s", 80 * time.Second: "80s", time.Hour: "3600s", 250 * time.Millisecond: "0.25s", 1: "0.000000001s", -1500 * time.Millisecond: "-1.5s",
	} {
		got := spec.FormatDuration(d)
		if back, err := spec.ParseDuration(got); got != want || back != d || err != nil {
			t.Errorf("%d is written %s and read as %d (%v), want %s", d, got, back, err, want)
		}
	}
}
