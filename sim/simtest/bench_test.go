package simtest_test

import (
	"testing"

	"github.com/offsetlab/offsetlab/sim/simtest"
)

// benchmarkSuite runs the standard suite on franz-go with its default 5s auto-commit.
func benchmarkSuite(b *testing.B, options ...simtest.Option) {
	suite := testing.InternalTest{Name: b.Name(), F: func(t *testing.T) { simtest.Check(t, simtest.AtLeastOnce, autoCommit(), options...) }}
	for b.Loop() {
		if !testing.RunTests(func(string, string) (bool, error) { return true, nil }, []testing.InternalTest{suite}) {
			b.FailNow()
		}
	}
}

func BenchmarkSuiteInRealTime(b *testing.B) { benchmarkSuite(b) }
