package main

import (
	"path/filepath"
	"testing"

	"github.com/offsetlab/offsetlab/sim/spec"
)

// The expectations in cases/ are what real Spark did. This needs no Java.
func TestSimulatorDoesWhatSparkDid(t *testing.T) {
	paths, err := caseFiles(".")
	if err != nil || len(paths) == 0 {
		t.Fatalf("found %d cases: %v", len(paths), err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			s, err := spec.Load(path)
			if err != nil {
				t.Fatal(err)
			}
			pairs, err := simulate(t.Context(), s, nil)
			if err != nil {
				t.Fatal(err)
			}
			for _, p := range pairs {
				result := p.simulated
				expected := s.Expect[result.Consumer]
				if expected.Verdict == "" || fixedInput(s) && len(expected.Counts) == 0 {
					t.Errorf("%s: the file lacks Spark's result", result.Consumer)
				}
				if !result.OK() || missedFault(result.Faults) {
					t.Errorf("%s: %s, faults %v:\n%s", result.Consumer, summary(&result), result.Faults, result.Unmet)
				}
			}
		})
	}
}
