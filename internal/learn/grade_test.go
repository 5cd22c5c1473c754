package learn

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/offsetlab/offsetlab/internal/learn/verdict"
)

// consumerThat returns an exercise's source, with a body for Consume on line 5.
func consumerThat(body string) string {
	return `package consumer
import ("context"; "os"; "time"; "github.com/offsetlab/offsetlab/sim/simtest")
var _, _ = os.Exit, time.Sleep
func Consume(ctx context.Context, env *simtest.Env) error {
` + body + "\nreturn nil }"
}

func TestGradeExplainsCodeThatGetsNoTrial(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		source string
		status verdict.Status
		want   string
	}{
		"type error":         {consumerThat("oops()"), verdict.DoesNotCompile, `compile\nexercises.01-commit-first.consumer.go:5:1: undefined: oops$`},
		"syntax error":       {"pack", verdict.DoesNotCompile, `consumer.go:1:1: expected 'package'`},
		"no Consume":         {"package consumer", verdict.DoesNotCompile, `must have: func Consume`},
		"panic":              {consumerThat("var m map[int]int; m[1] = 1"), verdict.DoesNotRun, `panicked: .*nil map\nat exercises/01-commit-first/consumer.go:5$`},
		"panic in a worker":  {consumerThat(`go func() { panic("boom") }(); <-ctx.Done()`), verdict.DoesNotRun, `crashed: panic: boom\nat exercises/01-commit-first/consumer.go:5$`},
		"exit with status 0": {consumerThat(`println("PASS\nbye"); os.Exit(0)`), verdict.DoesNotRun, `(?s)ended \(exit status 0\).*printed:\nPASS\nbye$`},
		"frozen clock":       {consumerThat("for range forever { }") + "\nvar forever = make(chan int)", verdict.DoesNotRun, `^the consumer hangs\n.*virtual clock`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorkspace(t)
			w.put(t, folder(first)+"/consumer.go", c.source)
			v := must(w.Grade(t.Context(), first))
			if text := v.Summary + "\n" + v.Detail; v.Status != c.status || !regexp.MustCompile(c.want).MatchString(text) {
				t.Errorf("got %s: %s\nwant %s: %s", v.Status, text, c.status, c.want)
			}
			if must(w.Progress()).Of(first).Passed {
				t.Error("it was recorded as passed")
			}
		})
	}
}

func TestGradeEndsAProcessThatNeverStartsItsTrials(t *testing.T) {
	defer func(limit time.Duration) { runLimit = limit }(runLimit)
	runLimit = 200 * time.Millisecond
	w := newWorkspace(t)
	w.put(t, folder(first)+"/consumer.go", consumerThat("")+"\nfunc init() { time.Sleep(time.Hour) }")
	if v := must(w.Grade(t.Context(), first)); v.Status != verdict.DoesNotRun || !strings.Contains(v.Summary, "hangs") {
		t.Errorf("got %+v", v)
	}
}

func TestGradeIgnoresTheStudentsTestsAndSettings(t *testing.T) {
	w := newWorkspace(t)
	w.put(t, folder(first)+"/consumer_test.go", `package consumer; import "testing"; func TestMain(*testing.M) {}`)
	w.put(t, folder(second)+"/consumer.go", "another exercise does not compile")
	w.put(t, "../go.work", "go 1.26.0")
	for name, value := range map[string]string{"OFFSETLAB_ONLY": "control", "GOFLAGS": "-mod=vendor", "GOOS": "plan9", "GO111MODULE": "off"} {
		t.Setenv(name, value)
	}
	if link := filepath.Join(t.TempDir(), "link"); os.Symlink(w.Dir, link) == nil { // Windows may not allow it
		w = must(Open(link, quietly))
	}
	v := must(w.Grade(t.Context(), first))
	if _, err := os.Stat(v.Timeline); v.Status != verdict.Failed || v.Mechanism != "commit-before-output" || err != nil {
		t.Errorf("got %+v, %v", v, err)
	}
}

func TestGradeBlamesTheSetUp(t *testing.T) {
	w := newWorkspace(t)
	t.Setenv("GOMODCACHE", t.TempDir())
	t.Setenv("GOPROXY", "off")
	if _, err := w.Grade(t.Context(), first); err == nil || !strings.Contains(err.Error(), "needs the network") {
		t.Errorf("with no modules: %v", err)
	}
	t.Setenv("PATH", t.TempDir())
	if _, err := w.Grade(t.Context(), first); err == nil || !strings.Contains(err.Error(), "go.dev/dl") {
		t.Errorf("with no Go: %v", err)
	}
}
