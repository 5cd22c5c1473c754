package scenarios_test

import (
	"testing"

	"github.com/offsetlab/offsetlab/scenarios"
	"github.com/offsetlab/offsetlab/sim"
	"github.com/offsetlab/offsetlab/sim/check"
)

// The ties that a seed breaks must not change the story.
func TestEveryScenarioMeetsItsExpectationsAndExplainsThem(t *testing.T) {
	for _, entry := range scenarios.Catalogue() {
		t.Run(entry.Name, func(t *testing.T) {
			s := loadEntry(t, entry.Name)
			for range 10 {
				for _, r := range runCore(t, s, sim.Options{}) {
					if _, expected := s.Expect[r.Consumer]; !expected {
						t.Errorf("nothing is expected of %s", r.Consumer)
					}
					if !r.OK() {
						t.Errorf("seed %d, %s: %v:\n%s", s.Seed, r.Consumer, r.Notes, r.Unmet)
					}
					for _, cause := range r.Causes {
						if cause.Mechanism == check.Unexplained {
							t.Errorf("seed %d, %s: no cause for %s", s.Seed, r.Consumer, cause.Text)
						}
					}
				}
				s.Seed++
			}
		})
	}
}

func TestNamesOfScenariosAndSetsAreDistinct(t *testing.T) {
	seen := map[string]bool{}
	for _, entry := range scenarios.Catalogue() {
		if seen[entry.Name] || len(scenarios.Set(entry.Name)) > 0 {
			t.Errorf("%s/%s: the name is taken", entry.Set, entry.Name)
		}
		seen[entry.Name] = true
	}
}

func TestPlantedConsumersRunOnlyWhereNamed(t *testing.T) {
	s := loadEntry(t, "no-fault")
	if got, want := len(runCore(t, s, sim.Options{})), len(scenarios.Consumers()); got != want {
		t.Errorf("%d consumers ran by default, want %d", got, want)
	}
	named := runCore(t, s, sim.Options{Consumers: []string{"store-commits-first"}})
	if len(named) != 1 || named[0].Consumer != "store-commits-first" {
		t.Errorf("got %d results, want the one that was named", len(named))
	}
}
