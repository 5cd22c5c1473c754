package harness

import (
	"context"
	"errors"
	"testing"

	"github.com/offsetlab/offsetlab/sim/history"
)

func TestTrialsRunSideBySideOnlyWithADatabaseEach(t *testing.T) {
	const row = "id0000000000000001"
	shared := func(context.Context, Trial) ([]string, error) { return []string{row}, nil }
	private := func(_ context.Context, of Trial) ([]string, error) {
		if of.Dir != "control" {
			return nil, errors.New("no such table")
		}
		return []string{row}, nil
	}
	for name, c := range map[string]struct {
		opts       Options
		sideBySide bool
	}{
		"shared":        {Options{Output: Output{ReadBack: shared}}, false},
		"private":       {Options{Output: Output{ReadBack: private}}, true},
		"with a set-up": {Options{Output: Output{ReadBack: private}, SetUp: func(context.Context, Trial) error { return nil }}, false},
	} {
		control := &trial{Trial: Trial{Dir: "control"}, ctx: t.Context(), opts: &c.opts, drain: DefaultDrain, ids: newCatalogue(Tokens)}
		control.ids.byText[row] = history.ID(1)
		control.sink.open(control)
		checker := &checker{opts: &c.opts, played: map[string]*played{controlName: {trial: control}}}
		if workers := checker.workers(); workers > 1 != c.sideBySide {
			t.Errorf("%s: %d trials at once", name, workers)
		}
	}
}
