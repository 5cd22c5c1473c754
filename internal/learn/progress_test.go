package learn

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/offsetlab/offsetlab/lessons/exercises"
)

// versionOne must open in every release.
const versionOne = `{"version": 1, "current": "02-memory-queue", "later": [1],
	"exercises": {"01-commit-first": {"passed": true, "hints": 1, "stars": 3}, "99-later": {"passed": true}, "98-null": null}}`

func bare(t *testing.T) *Workspace { return &Workspace{Dir: t.TempDir(), notify: quietly} }

func TestProgressKeepsWhatItDoesNotKnow(t *testing.T) {
	for _, saved := range []string{versionOne, "\ufeff" + strings.ReplaceAll(versionOne, "\n", "\r\n")} {
		w := bare(t)
		w.put(t, progressFile, saved)
		if hints := must(w.Hint(first)); !cmp.Equal(hints, first.Hints[:2]) {
			t.Errorf("hints: %q", hints)
		}
		var want, got any
		check(t, json.Unmarshal([]byte(strings.Replace(versionOne, `"hints": 1`, `"hints": 2`, 1)), &want))
		check(t, json.Unmarshal([]byte(w.text(progressFile)), &got))
		if diff := cmp.Diff(want, got); diff != "" {
			t.Error(diff)
		}
		if p := must(w.Progress()); p.Passed() != 1 || p.Current().Name != second.Name {
			t.Errorf("%d passed, at %s", p.Passed(), p.Current().Name)
		}
	}
}

func TestDamagedProgressIsKeptAndRestored(t *testing.T) {
	for _, damaged := range []string{"", versionOne[:70], "\x00\x00", "null", "{}", "[]", `{"version": 1, "exercises": {"01-commit-first": {"hints": -1}}}`} {
		w := bare(t)
		w.put(t, progressFile, versionOne)
		check(t, w.Select(second))
		want, told := w.text(progressFile), ""
		w.notify = func(message string) { told += message }
		w.put(t, progressFile, damaged)
		if p := must(w.Progress()); !p.Of(first).Passed || w.text(progressFile) != want || !w.backedUp(damaged) || !strings.Contains(told, "damaged") {
			t.Errorf("%q became %s, with the message %q", damaged, w.text(progressFile), told)
		}
	}
}

func TestBothCopiesDamaged(t *testing.T) {
	w := bare(t)
	w.put(t, progressFile, "one")
	w.put(t, progressCopy, "two")
	if check(t, w.Select(second)); !w.backedUp("one") || !w.backedUp("two") {
		t.Error("a damaged file was not kept")
	}
}

func TestNewerProgressIsLeftAlone(t *testing.T) {
	const newer = `{"version": 2, "exercises": []}`
	w := bare(t)
	w.put(t, progressFile, newer)
	if err := w.Select(second); !errors.Is(err, errNewerProgress) || w.text(progressFile) != newer {
		t.Errorf("got %v and %s", err, w.text(progressFile))
	}
}

func TestNextComesRoundToWhatWasLeft(t *testing.T) {
	p, all := newProgress(), exercises.All()
	p.current = all[2].Name
	for _, want := range append(all[2:], all[:2]...) {
		next, found := p.Next()
		if !found || next.Name != want.Name {
			t.Fatalf("got %s, want %s", next.Name, want.Name)
		}
		p.current = next.Name
		p.set(next.Name, Standing{Passed: true})
	}
	if next, found := p.Next(); found {
		t.Errorf("all are passed, and next is %s", next.Name)
	}
}
