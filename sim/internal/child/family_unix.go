//go:build unix

package child

import (
	"fmt"
	"io"
	"os/exec"
	"sync"
	"syscall"
)

// CanSignal reports whether Terminate and Freeze work.
const CanSignal = true

// wardenScript kills its process group when its input closes, as it does
// however this process ends.
const wardenScript = `trap '' TERM HUP INT; echo; read -r _; kill -s KILL 0`

// A family is a process group. Its leader is a warden, which also keeps the
// group's number from being given to anyone else.
type family struct {
	warden   *exec.Cmd
	lifeline io.Closer

	mu       sync.Mutex
	released bool
}

func startFamily(cmd *exec.Cmd) (*family, error) {
	if cmd.Err != nil {
		return nil, cmd.Err
	}
	f := &family{warden: exec.Command("/bin/sh", "-c", wardenScript)}
	if err := f.startWarden(); err != nil {
		return nil, fmt.Errorf("starting the shell that cleans up after the consumer: %w", err)
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: f.warden.Process.Pid}
	if err := cmd.Start(); err != nil {
		f.release()
		return nil, err
	}
	return f, nil
}

func (f *family) startWarden() (err error) {
	f.warden.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if f.lifeline, err = f.warden.StdinPipe(); err != nil {
		return err
	}
	ready, err := f.warden.StdoutPipe()
	if err == nil {
		err = f.warden.Start()
	}
	if err == nil {
		_, _ = ready.Read(make([]byte, 1))
	}
	return err
}

func (f *family) signal(sig syscall.Signal) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if !f.released {
		_ = syscall.Kill(-f.warden.Process.Pid, sig)
	}
}

func (f *family) kill()      { f.signal(syscall.SIGKILL) }
func (f *family) terminate() { f.signal(syscall.SIGTERM) }

func (f *family) freeze(frozen bool) {
	if !frozen {
		f.signal(syscall.SIGCONT)
		return
	}
	f.signal(syscall.SIGSTOP)
	_ = f.warden.Process.Signal(syscall.SIGCONT)
}

func (f *family) release() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.released = true
	f.lifeline.Close()
	_ = f.warden.Wait()
}
