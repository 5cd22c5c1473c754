//go:build unix

package child_test

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/offsetlab/offsetlab/sim/internal/child"
)

// A script is a shell that runs as a child, with the lines that it has printed.
type script struct {
	*child.Process
	mu    sync.Mutex
	lines []string
}

func start(t *testing.T, text string, env ...string) *script {
	t.Helper()
	s := new(script)
	var err error
	s.Process, err = child.Start(child.Options{Args: []string{"sh", "-c", text}, Env: env, Stderr: func([]byte, bool) {},
		Stdout: func(line []byte, _ bool) {
			s.mu.Lock()
			defer s.mu.Unlock()
			s.lines = append(s.lines, string(line))
		}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Kill)
	return s
}

func (s *script) printed(t *testing.T, want ...string) {
	t.Helper()
	s.mu.Lock()
	defer s.mu.Unlock()
	if diff := cmp.Diff(want, s.lines); diff != "" {
		t.Errorf("lines (-want +got):\n%s", diff)
	}
}

// fifo returns a named pipe, by which a script and the test wait for each other.
func fifo(t *testing.T) (path, env string) {
	t.Helper()
	path = filepath.Join(t.TempDir(), "fifo")
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		t.Fatal(err)
	}
	return path, "FIFO=" + path
}

// open returns once a script has opened the pipe for writing.
func open(t *testing.T, path string) *os.File {
	t.Helper()
	f, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { f.Close() })
	return f
}

func TestFlushHandsOverWhatWasPrinted(t *testing.T) {
	path, env := fifo(t)
	s := start(t, `test -t 1 && echo terminal; echo two; printf partial; echo oops >&2; exec 3>"$FIFO"; exec sleep 600`, env)
	open(t, path)
	s.Flush()
	s.printed(t, "terminal", "two")
	s.Kill()
	if err := s.Wait(); err == nil || s.Log() != "oops" {
		t.Errorf("got %v with the log %q, want a kill with oops", err, s.Log())
	}
	s.printed(t, "terminal", "two")
}

func TestGrandchildrenEndWithTheChild(t *testing.T) {
	path, env := fifo(t)
	s := start(t, `exec 3>"$FIFO"; sleep 600 & exit 0`, env)
	held := open(t, path)
	if err := s.Wait(); err != nil {
		t.Fatal(err)
	}
	if _, err := io.ReadAll(held); err != nil { // returns once no process holds the pipe
		t.Fatal(err)
	}
}

func TestTerminateWaitsForTheProgramBehindAWrapper(t *testing.T) {
	path, env := fifo(t)
	s := start(t, `sh -c 'trap "sleep 0.1; echo flushed; exit" TERM; exec 3>"$FIFO"; while :; do sleep 0.05; done'; exit`, env)
	open(t, path)
	s.Terminate()
	_ = s.Wait() // the wrapper dies of the signal
	s.printed(t, "flushed")
}

func TestNoChildOutlivesAKilledParent(t *testing.T) {
	if os.Getenv("FIFO") != "" {
		path := os.Getenv("FIFO")
		s := start(t, `sleep 600 3>"$FIFO" 4>"$FIFO.ready" & wait`)
		open(t, path+".ready")
		s.Freeze(true)
		_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
		select {}
	}
	path, env := fifo(t)
	if err := syscall.Mkfifo(path+".ready", 0o600); err != nil {
		t.Fatal(err)
	}
	parent := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	parent.Env = append(os.Environ(), env)
	if err := parent.Start(); err != nil {
		t.Fatal(err)
	}
	if _, err := io.ReadAll(open(t, path)); err != nil {
		t.Fatal(err)
	}
	if err := parent.Wait(); err == nil {
		t.Error("the parent was not killed")
	}
}

func TestSuspendKeepsOutputFromHappening(t *testing.T) {
	if !child.CanSuspend {
		t.Skip("this system's terminals cannot block")
	}
	for _, lifted := range []bool{false, true} {
		path, env := fifo(t)
		s := start(t, `read -r _ <"$FIFO"; exec 3>"$FIFO.ready"; echo written`, env)
		if err := errors.Join(s.Suspend(true), syscall.Mkfifo(path+".ready", 0o600), os.WriteFile(path, []byte("go\n"), 0)); err != nil {
			t.Fatal(err)
		}
		open(t, path+".ready")
		var want []string
		if !lifted {
			s.Kill()
		} else if want = []string{"written"}; s.Suspend(false) != nil {
			t.Fatal("the suspension cannot be lifted")
		}
		_ = s.Wait()
		s.printed(t, want...)
	}
}

func TestLinesAreBounded(t *testing.T) {
	type line struct {
		Size int
		Cut  bool
	}
	var got []line
	lines := child.Lines{Each: func(text []byte, cut bool) { got = append(got, line{len(text), cut}) }}
	full := strings.Repeat("x", child.MaxLine)
	for _, piece := range []string{"a", "b\r\n", full + "\r\n", full, "x\nc\n", "unfinished"} {
		_, _ = lines.Write([]byte(piece))
	}
	if diff := cmp.Diff([]line{{2, false}, {child.MaxLine, false}, {child.MaxLine, true}, {1, false}}, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
