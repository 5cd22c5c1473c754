package scenarios_test

import (
	"path/filepath"
	"testing"

	"github.com/offsetlab/offsetlab/sim"
)

// These expectations follow from the order of Spark's steps, with other numbers
// than the catalogue's. They were not measured on Spark.
func TestDerivedScenarios(t *testing.T) {
	files, err := filepath.Glob("testdata/derived/*.yaml")
	if err != nil || len(files) == 0 {
		t.Fatalf("no scenarios: %v", err)
	}
	for _, file := range files {
		for _, r := range runCore(t, loadEntry(t, file), sim.Options{}) {
			if !r.OK() {
				t.Errorf("%s, %s: %s %v", file, r.Consumer, r.Unmet, r.Notes)
			}
		}
	}
}
