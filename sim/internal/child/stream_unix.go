//go:build unix

package child

import (
	"errors"
	"fmt"
	"os"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
)

// Unbuffered reports whether the stream that counts is a terminal, to which
// runtimes write each line at once.
const Unbuffered = true

// open returns the end that the process writes to.
func (s *stream) open(terminal bool) (*os.File, error) {
	if !terminal {
		var err error
		var end *os.File
		s.file, end, err = os.Pipe()
		return end, err
	}
	master, end, err := pty.Open()
	if err != nil {
		return nil, fmt.Errorf("opening a pseudo-terminal: %w", err)
	}
	defer master.Close()
	// A copy that is non-blocking from the start joins the runtime's poller.
	fd, err := unix.FcntlInt(master.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err == nil {
		err = unix.SetNonblock(fd, true)
	}
	if err != nil {
		end.Close()
		return nil, err
	}
	s.file, s.terminal = os.NewFile(uintptr(fd), master.Name()), end.Name()
	return end, nil
}

func (s *stream) follow() {
	defer close(s.ended)
	defer s.file.Close()
	if conn, err := s.file.SyscallConn(); err == nil {
		_ = conn.Read(func(fd uintptr) bool {
			for {
				if empty, ended := s.pump(fd); empty {
					return ended
				}
			}
		})
	}
}

func (s *stream) flush() {
	if conn, err := s.file.SyscallConn(); err == nil {
		_ = conn.Control(func(fd uintptr) { s.pump(fd) })
	}
}

// pump reads what is there, or more than any pipe or terminal holds.
func (s *stream) pump(fd uintptr) (empty, ended bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for read := 0; read < 1<<20; {
		switch n, err := unix.Read(int(fd), s.buf[:]); {
		case errors.Is(err, unix.EINTR):
		case n <= 0:
			return true, !errors.Is(err, unix.EAGAIN)
		default:
			s.take(s.buf[:n])
			read += n
		}
	}
	return false, false
}
