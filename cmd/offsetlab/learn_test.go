package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/offsetlab/offsetlab/internal/learn"
	"github.com/offsetlab/offsetlab/internal/learn/verdict"
	"github.com/offsetlab/offsetlab/lessons/exercises"
)

// learnIn runs offsetlab learn, which TestMain has put on the PATH, outside the checkout.
func learnIn(t testing.TB, dir string, status int, args ...string) string {
	t.Helper()
	var stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), "offsetlab", append([]string{"learn"}, args...)...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	stdout, err := cmd.Output()
	if cmd.ProcessState.ExitCode() != status {
		t.Fatalf("learn %v: %v, want exit status %d\n%s%s", args, err, status, stdout, &stderr)
	}
	return string(stdout)
}

// saveExercise saves by a rename, as many editors do.
func saveExercise(t testing.TB, workspace string, e exercises.Exercise, source []byte) {
	t.Helper()
	path := filepath.Join(workspace, "exercises", e.Name, exercises.File)
	if err := os.WriteFile(path+".tmp", source, 0o644); err != nil {
		t.Fatal(err)
	}
	if err := os.Rename(path+".tmp", path); err != nil {
		t.Fatal(err)
	}
}

// A watching is a running offsetlab learn watch.
type watching struct {
	testing.TB
	cmd   *exec.Cmd
	keys  io.Writer
	lines *bufio.Scanner
}

func startWatch(t testing.TB, dir string, args ...string) *watching {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "offsetlab", append([]string{"learn", "watch"}, args...)...)
	keys, _ := cmd.StdinPipe() // Start fails if these do
	output, _ := cmd.StdoutPipe()
	cmd.Dir, cmd.Stderr = dir, cmd.Stdout
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	watchdog := time.AfterFunc(5*time.Minute, func() { _ = cmd.Process.Kill() })
	t.Cleanup(func() { watchdog.Stop() })
	return &watching{t, cmd, keys, bufio.NewScanner(output)}
}

// await types a line, and reads on to a line that holds some text.
func (w *watching) await(typed, text string) {
	w.Helper()
	fmt.Fprintln(w.keys, typed)
	var seen []string
	for w.lines.Scan() {
		if seen = append(seen, w.lines.Text()); strings.Contains(w.lines.Text(), text) {
			return
		}
	}
	w.Fatalf("no %q in:\n%s", text, strings.Join(seen, "\n"))
}

func (w *watching) quit() {
	w.Helper()
	fmt.Fprintln(w.keys, "q")
	if err := w.cmd.Wait(); err != nil {
		w.Fatal(err)
	}
}

func TestLearnFromAnEmptyFolder(t *testing.T) {
	dir, all := t.TempDir(), exercises.All()
	workspace := filepath.Join(dir, learn.DefaultDir)
	output := learnIn(t, dir, exitNotHeld)
	_, timeline, _ := strings.Cut(output, "timeline: ")
	timeline, _, _ = strings.Cut(timeline, "\n")
	if page, err := os.ReadFile(filepath.Join(dir, timeline)); err != nil || !strings.Contains(string(page), "<html") || !strings.Contains(output, "commit-before-output: ") {
		t.Fatalf("want a cause and a timeline (%v):\n%s", err, output)
	}

	w := startWatch(t, dir)
	w.await("", "FAIL at-least-once")
	w.await("s", "have not passed")
	w.await("n", "not passed yet")
	w.await("h", "Hint 1 of")
	saveExercise(t, workspace, all[0], append(all[0].Broken(), "func init() { for { } }"...)) // the next save must not wait for this
	w.await("", "Grading "+all[0].Name)
	saveExercise(t, workspace, all[0], all[0].Solution())
	w.await("", "PASS at-least-once")
	w.await("s", "package consumer")
	w.await("n", "Grading "+all[1].Name)
	saveExercise(t, workspace, all[7], all[7].Solution())
	w.await("", "2 of 13 passed")
	w.quit()

	if got := learnIn(t, workspace, exitOK, "solution"); got != string(all[7].Solution()) {
		t.Errorf("want the solution of the exercise just passed, got:\n%s", got)
	}
}

func TestLearnFromAUSBStick(t *testing.T) {
	if os.Getenv("OFFSETLAB_TEST_USB") == "" {
		t.Skip("it compiles everything from an empty cache; set OFFSETLAB_TEST_USB=1")
	}
	teacher, stick := t.TempDir(), filepath.Join(t.TempDir(), "a stick")
	learnIn(t, teacher, exitOK, "init", "--vendor", "prepared")
	if err := os.Rename(filepath.Join(teacher, "prepared"), stick); err != nil {
		t.Fatal(err)
	}
	modules := t.TempDir()
	for name, value := range map[string]string{"GOMODCACHE": modules, "GOCACHE": t.TempDir(), "GOPROXY": "off", "GOTOOLCHAIN": "local"} {
		t.Setenv(name, value)
	}
	learnIn(t, stick, exitNotHeld, "check")
	for _, e := range exercises.All() {
		saveExercise(t, stick, e, e.Solution())
	}
	var verdicts []verdict.Verdict
	if err := json.Unmarshal([]byte(learnIn(t, stick, exitOK, "check", "--all", "--json")), &verdicts); err != nil || len(verdicts) != len(exercises.All()) {
		t.Errorf("got %d verdicts, %v", len(verdicts), err)
	}
	// The flags are the grader's, so that nothing is compiled twice.
	own := exec.CommandContext(t.Context(), "go", "test", "-tags=synctests", "-trimpath", "-vet=off", "./exercises/01-commit-first")
	own.Dir = stick
	own.Env = append(own.Environ(), "CGO_ENABLED=0")
	if output, err := own.CombinedOutput(); err != nil {
		t.Errorf("the exercise's own test: %v\n%s", err, output)
	}
}

// BenchmarkSaveToVerdict times a watch from a save to its verdict, with a warm build
// cache. On Unix, cpu-s/op counts the watch, the compiler, the linker and the trials.
func BenchmarkSaveToVerdict(b *testing.B) {
	workspace := b.TempDir()
	learnIn(b, workspace, exitOK, "init", ".")
	learnIn(b, workspace, exitNotHeld, "check")
	for _, name := range []string{"01-commit-first", "08-poison", "11-rebalance"} {
		b.Run(name, func(b *testing.B) {
			e, err := exercises.Find(name)
			if err != nil {
				b.Fatal(err)
			}
			w := startWatch(b, workspace, name)
			w.await("", "FAIL")
			for b.Loop() {
				saveExercise(b, workspace, e, fmt.Appendf(e.Solution(), "\nvar Edit = %d\n", time.Now().UnixNano()%1e9))
				w.await("", "PASS")
			}
			w.quit()
			cpu := w.cmd.ProcessState.UserTime() + w.cmd.ProcessState.SystemTime()
			b.ReportMetric(cpu.Seconds()/float64(b.N+1), "cpu-s/op") // the watch also graded once at its start
		})
	}
}
