// Package child runs a consumer as a process of its own, with everything that
// it starts, and reads its output line by line.
package child

import (
	"bytes"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"
)

// MaxLine bounds the bytes of one line.
const MaxLine = 1 << 20

// Lines splits what is written to it into complete lines.
type Lines struct {
	// Each gets a line without its end. One that is over MaxLine is cut, and marked.
	Each func(line []byte, cut bool)

	partial []byte
	cut     bool
}

func (l *Lines) Write(p []byte) (int, error) {
	for piece := range bytes.Lines(p) {
		piece, complete := bytes.CutSuffix(piece, []byte("\n"))
		room := MaxLine - len(l.partial)
		l.partial, l.cut = append(l.partial, piece[:min(room, len(piece))]...), l.cut || len(bytes.TrimSuffix(piece, []byte("\r"))) > room
		if complete {
			l.Each(bytes.TrimSuffix(l.partial, []byte("\r")), l.cut)
			l.partial, l.cut = l.partial[:0], false
		}
	}
	return len(p), nil
}

// Options describe a process.
type Options struct {
	Args []string
	// Env is added to this process's own.
	Env []string
	// Stdout and Stderr get the lines of each stream, as Lines.Each does.
	Stdout, Stderr func(line []byte, cut bool)
	// OnStderr means that stderr, and not stdout, is the stream that counts: the
	// one that is a terminal, where there are any, and that Suspend blocks.
	OnStderr bool
	// Piped means that neither stream is a terminal.
	Piped bool
}

// A Process is safe for concurrent use.
type Process struct {
	cmd     *exec.Cmd
	family  *family
	streams [2]*stream
	counted *stream
	killed  chan struct{}
	killing sync.Once

	mu         sync.Mutex
	terminated bool
	log        []byte
	cpu        time.Duration
}

// Start starts a process. The caller must call Wait.
func Start(opts Options) (p *Process, err error) {
	p = &Process{cmd: exec.Command(opts.Args[0], opts.Args[1:]...), killed: make(chan struct{})}
	p.cmd.Env = append(os.Environ(), opts.Env...)
	var ends [2]*os.File
	for i, each := range []func([]byte, bool){opts.Stdout, opts.Stderr} {
		isStderr := i == 1
		s := &stream{lines: Lines{Each: each}, ended: make(chan struct{})}
		if isStderr {
			s.raw = p.keep
		}
		if isStderr == opts.OnStderr {
			p.counted = s
		}
		if ends[i], err = s.open(s == p.counted && !opts.Piped); err != nil {
			return nil, err
		}
		defer ends[i].Close() // after which a stream that nobody inherited ends
		p.streams[i] = s
		go s.follow()
	}
	p.cmd.Stdout, p.cmd.Stderr = ends[0], ends[1]
	if p.family, err = startFamily(p.cmd); err != nil {
		return nil, err
	}
	return p, nil
}

// Wait returns once the process has ended with all that it started, and its output is read.
func (p *Process) Wait() error {
	err := p.cmd.Wait()
	p.mu.Lock()
	terminated := p.terminated
	if state := p.cmd.ProcessState; state != nil {
		p.cpu = state.UserTime() + state.SystemTime()
	}
	p.mu.Unlock()
	if terminated { // a wrapper may exit before the program that it started has shut down
		p.awaitStreams(p.killed, nil)
	}
	p.Kill()
	p.awaitStreams(nil, time.After(5*time.Second)) // in vain only if something left the family
	p.Flush()
	for _, s := range p.streams {
		s.file.Close()
	}
	p.family.release()
	return err
}

func (p *Process) awaitStreams(abort <-chan struct{}, alarm <-chan time.Time) {
	for _, s := range p.streams {
		select {
		case <-s.ended:
		case <-abort:
			return
		case <-alarm:
			return
		}
	}
}

// Kill ends the process and all that it started, with no warning.
func (p *Process) Kill() {
	p.killing.Do(func() {
		p.family.kill()
		close(p.killed)
	})
}

// Terminate asks for a graceful stop. Without CanSignal, it kills.
func (p *Process) Terminate() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.terminated = true
	p.family.terminate()
}

// Freeze stops or continues the process. It needs CanSignal.
func (p *Process) Freeze(frozen bool) { p.family.freeze(frozen) }

// Suspend makes writes to the stream that counts block, or lets them go on. It needs CanSuspend.
func (p *Process) Suspend(suspended bool) error { return p.counted.suspend(suspended) }

// Flush returns once every line that was written before the call has been handed over.
func (p *Process) Flush() {
	for _, s := range p.streams {
		s.flush()
	}
}

// CPU is the processor time that the process used, once it has ended.
func (p *Process) CPU() time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.cpu
}

// Bounds on what Log returns.
const (
	logBytes = 4 << 10
	logLines = 20
)

func (p *Process) keep(data []byte) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.log = append(p.log, data...)
	p.log = p.log[max(0, len(p.log)-logBytes):]
}

// Log returns the last lines of stderr.
func (p *Process) Log() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	lines := strings.Split(strings.TrimSpace(strings.ReplaceAll(string(p.log), "\r\n", "\n")), "\n")
	return strings.Join(lines[max(0, len(lines)-logLines):], "\n")
}

// A stream is the reading end of stdout or stderr.
type stream struct {
	file     *os.File
	terminal string // the path of the writing end, if it is one
	raw      func([]byte)
	ended    chan struct{}

	mu    sync.Mutex
	lines Lines
	buf   [16 << 10]byte
}

func (s *stream) take(data []byte) {
	if s.raw != nil {
		s.raw(data)
	}
	_, _ = s.lines.Write(data)
}
