package child

import (
	"os"
	"os/exec"
	"sync"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// What Windows lacks: signals, and a terminal to which runtimes write each line at once.
const (
	CanSignal  = false
	Unbuffered = false
)

// A family is a job object, whose processes end when its handle closes.
type family struct{ kill func() }

func startFamily(cmd *exec.Cmd) (*family, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	f := &family{kill: sync.OnceFunc(func() { _ = windows.CloseHandle(job) })}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err == nil {
		err = cmd.Start()
	}
	if err == nil {
		_ = cmd.Process.WithHandle(func(process uintptr) { err = windows.AssignProcessToJobObject(job, windows.Handle(process)) })
		if err != nil {
			_ = cmd.Process.Kill()
		}
	}
	if err != nil {
		f.kill()
		return nil, err
	}
	return f, nil
}

func (f *family) terminate() { f.kill() }
func (f *family) release()   { f.kill() }
func (*family) freeze(bool)  {}

func (s *stream) open(bool) (end *os.File, err error) {
	s.file, end, err = os.Pipe()
	return end, err
}

func (s *stream) follow() {
	defer close(s.ended)
	defer s.file.Close()
	for {
		n, err := s.file.Read(s.buf[:])
		s.mu.Lock()
		s.take(s.buf[:n])
		s.mu.Unlock()
		if err != nil {
			return
		}
	}
}

// flush can only give follow a moment, since a pipe cannot be read without
// blocking. The counts do not suffer: Wait reads to the end.
func (s *stream) flush() {
	select {
	case <-s.ended:
	case <-time.After(2 * time.Millisecond):
	}
}
