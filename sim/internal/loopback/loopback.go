// Package loopback opens ports on 127.0.0.1 that this process has not used
// lately, so that a client left over from one trial cannot reach another.
package loopback

import (
	"fmt"
	"math/rand/v2"
	"net"
	"slices"
	"sync"
)

// remembered is a fraction of any system's ephemeral ports.
const remembered = 4096

var recent struct {
	sync.Mutex
	ports [remembered]int
	next  int
}

// Listen opens a port.
func Listen() (net.Listener, error) {
	for {
		l, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return nil, fmt.Errorf("opening a loopback port: %w", err)
		}
		if claim(l.Addr().(*net.TCPAddr).Port) {
			return l, nil
		}
		defer l.Close() // until then it cannot be offered again
	}
}

// Spare returns a free port for another process to open. It is below the
// ephemeral ports, which the system may hand to anyone in the meantime.
func Spare() (port int, err error) {
	const from, count, tries = 10_000, 20_000, 100
	for range tries {
		port = from + rand.IntN(count)
		if !claim(port) {
			continue
		}
		var l net.Listener
		if l, err = net.Listen("tcp", fmt.Sprint("127.0.0.1:", port)); err == nil {
			return port, l.Close()
		}
	}
	return 0, fmt.Errorf("finding a free loopback port: %w", err)
}

func claim(port int) bool {
	recent.Lock()
	defer recent.Unlock()
	if slices.Contains(recent.ports[:], port) {
		return false
	}
	recent.ports[recent.next], recent.next = port, (recent.next+1)%remembered
	return true
}

// Serve calls handle on a new goroutine for each connection, until l is closed.
func Serve(l net.Listener, handle func(net.Conn)) {
	for {
		conn, err := l.Accept()
		if err != nil {
			return
		}
		go handle(conn)
	}
}
