package check_test

import (
	"testing"

	"github.com/offsetlab/offsetlab/scenarios"
	"github.com/offsetlab/offsetlab/sim"
	"github.com/offsetlab/offsetlab/sim/check"
)

func TestRealRunsAgreeWithANaiveCountAndAreExplained(t *testing.T) {
	entries := scenarios.Set("core")
	if len(entries) == 0 {
		t.Fatal("the core set is empty")
	}
	for _, entry := range entries {
		t.Run(entry.Name, func(t *testing.T) {
			t.Parallel()
			scenario, err := entry.Load()
			if err != nil {
				t.Fatal(err)
			}
			report, err := sim.Run(t.Context(), scenario, scenarios.Consumers(), sim.Options{})
			if err != nil {
				t.Fatal(err)
			}
			for _, result := range report.Results {
				agreeNaively(t, result.History)
				for _, cause := range result.Causes {
					if cause.Mechanism == check.Unexplained {
						t.Errorf("%s: %s", result.Consumer, cause.Text)
					}
				}
			}
		})
	}
}
