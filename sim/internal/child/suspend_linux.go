package child

import (
	"os"

	"golang.org/x/sys/unix"
)

// CanSuspend reports whether a terminal can make writes block at once.
const CanSuspend = true

func (s *stream) suspend(suspended bool) (err error) {
	action := unix.TCOON
	if suspended {
		action = unix.TCOOFF
	}
	conn, err := s.file.SyscallConn()
	if err != nil {
		return err
	}
	// The path is this stream's only while the file is open. Once it is closed,
	// there is nothing to suspend.
	_ = conn.Control(func(uintptr) {
		var end *os.File
		if end, err = os.OpenFile(s.terminal, os.O_RDWR|unix.O_NOCTTY, 0); err == nil {
			defer end.Close()
			err = unix.IoctlSetInt(int(end.Fd()), unix.TCXONC, action)
		}
	})
	return err
}
