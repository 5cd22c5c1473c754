package playground

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/offsetlab/offsetlab/scenarios"
	"github.com/offsetlab/offsetlab/sim"
	"github.com/offsetlab/offsetlab/sim/config"
	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/report/html"
	"github.com/offsetlab/offsetlab/sim/spec"
	"github.com/offsetlab/offsetlab/sim/world"
)

// An answer is mirrored in assets/types.d.ts.
type answer struct {
	Run *html.RunView `json:"run"`
	// Offered names the consumers that the scenario runs when none is chosen.
	Offered []string `json:"offered"`
	Faults  []handle `json:"faults,omitempty"`
	// Expects means that the scenario has an expectation of a consumer that ran.
	Expects bool   `json:"expects"`
	Text    string `json:"text"`
	Link    string `json:"link"`
	File    string `json:"file"`
}

// A handle is a fault that can be dragged.
type handle struct {
	Do   spec.Action `json:"do"`
	Text string      `json:"text"`
	// At is in milliseconds. Unless the fault is Timed, it is when it first struck any consumer.
	At    int64 `json:"at"`
	Timed bool  `json:"timed"`
}

// A runner answers a state, sent as a form, with its results, or with an error as plain text.
type runner struct {
	consumers []world.Consumer
	keys      []config.Key
	deadline  time.Duration
	// Each request holds a place in admitted, and while it works one in running.
	admitted, running chan struct{}
}

func newRunner() *runner {
	consumers := scenarios.Offered()
	return &runner{consumers: consumers, keys: sim.Keys(consumers), deadline: maxWork,
		admitted: make(chan struct{}, maxRunning+maxWaiting), running: make(chan struct{}, maxRunning)}
}

func (rn *runner) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBody))
	if err != nil {
		http.Error(w, fmt.Sprintf("the playground takes a request of up to %d KiB; %s", maxBody>>10, runItYourself), http.StatusRequestEntityTooLarge)
		return
	}
	switch a, err := rn.inTurn(r.Context(), string(body)); {
	case errors.Is(err, errBusy):
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
	case err != nil:
		http.Error(w, err.Error(), http.StatusUnprocessableEntity)
	default:
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(a) // the browser has gone
	}
}

var errBusy = errors.New("the server is busy; try again in a moment")

func (rn *runner) inTurn(ctx context.Context, form string) (*answer, error) {
	select {
	case rn.admitted <- struct{}{}:
		defer func() { <-rn.admitted }()
	default:
		return nil, errBusy
	}
	select {
	case rn.running <- struct{}{}:
		defer func() { <-rn.running }()
	case <-time.After(maxWait):
		return nil, errBusy
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	ctx, cancel := context.WithTimeout(ctx, rn.deadline)
	defer cancel()
	a, err := rn.run(ctx, form)
	if errors.Is(err, context.DeadlineExceeded) {
		err = fmt.Errorf("the run takes more than the playground's %v; %s", rn.deadline, runItYourself)
	}
	return a, err
}

func (rn *runner) run(ctx context.Context, form string) (*answer, error) {
	fields, err := url.ParseQuery(form)
	if err != nil {
		return nil, fmt.Errorf("the link is damaged: %w", err)
	}
	st, err := parseState(fields)
	if err != nil {
		return nil, err
	}
	s := st.scenario
	if err := bound(s); err != nil {
		return nil, err
	}
	st.options.World = boundedWorld
	report, err := sim.Run(ctx, s, rn.consumers, st.options)
	if err != nil {
		return nil, err
	}
	a := &answer{Run: html.View(report), Text: st.text, Link: st.link(rn.keys), File: st.file(rn.keys)}
	for _, c := range s.Consumers {
		a.Offered = append(a.Offered, c.Name)
	}
	for _, c := range rn.consumers {
		if len(s.Consumers) == 0 && !c.OnRequest {
			a.Offered = append(a.Offered, c.Name)
		}
	}
	for _, f := range s.Faults {
		a.Faults = append(a.Faults, handle{Do: f.Do, Text: f.String(), At: struckAt(f, report).Milliseconds(), Timed: f.At != nil})
	}
	for i := range report.Results {
		_, expected := s.Expect[report.Results[i].Consumer]
		a.Expects = a.Expects || expected
	}
	return a, nil
}

func struckAt(f spec.Fault, report *sim.Report) time.Duration {
	if f.At != nil {
		return *f.At
	}
	text := f.String()
	for i := range report.Results {
		events := report.Results[i].History.Events
		if at := slices.IndexFunc(events, func(e history.Event) bool { return e.Kind == history.Fault && e.Detail == text }); at >= 0 {
			return events[at].At
		}
	}
	return 0
}
