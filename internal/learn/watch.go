package learn

import (
	"context"
	"time"

	"github.com/offsetlab/offsetlab/lessons/exercises"
)

const pollInterval = 100 * time.Millisecond

// Saves sends each exercise whose source changes from now on, until ctx ends.
func (w *Workspace) Saves(ctx context.Context) <-chan exercises.Exercise {
	saves, watcher := make(chan exercises.Exercise), w.newWatcher()
	go func() {
		for ticks := time.Tick(pollInterval); ctx.Err() == nil; <-ticks {
			for _, e := range watcher.poll() {
				select {
				case saves <- e:
				case <-ctx.Done():
				}
			}
		}
	}()
	return saves
}

// A watcher compares contents. That works however an editor saves, and on a USB
// stick whose file times are good to two seconds.
type watcher struct {
	*Workspace
	// The digest of each exercise at the last poll, and when it was last reported.
	seen, reported map[string]string
}

func (w *Workspace) newWatcher() *watcher {
	watcher := &watcher{w, map[string]string{}, map[string]string{}}
	for _, e := range exercises.All() {
		watcher.reported[e.Name] = w.sources(e).digest()
	}
	return watcher
}

// poll reports a change once it has stood for two polls, since a save may take several steps.
func (w *watcher) poll() (saved []exercises.Exercise) {
	for _, e := range exercises.All() {
		digest := w.sources(e).digest()
		if digest == w.seen[e.Name] && digest != w.reported[e.Name] {
			saved, w.reported[e.Name] = append(saved, e), digest
		}
		w.seen[e.Name] = digest
	}
	return saved
}
