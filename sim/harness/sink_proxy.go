package harness

import (
	"context"
	"errors"
	"fmt"
	"net"
	"time"

	"github.com/offsetlab/offsetlab/sim/internal/loopback"
)

const proxyBuffer = 64 << 10

// proxy opens a port that leads to one of the consumer's databases, and to nothing else.
func (m *member) proxy(addr string) (string, error) {
	l, err := loopback.Listen()
	if err != nil {
		return "", err
	}
	m.closers = append(m.closers, l)
	go loopback.Serve(l, func(client net.Conn) {
		defer client.Close()
		server, err := net.DialTimeout("tcp", addr, m.opts.Startup)
		if err != nil {
			m.locked(func() { m.fail(&SetupError{Problem: fmt.Sprintf("the sink proxy cannot reach the database: %v", err)}) })
			return
		}
		defer server.Close()
		p := &proxied{member: m, client: client, server: server}
		m.locked(func() { m.closers = append(m.closers, client, server) })
		go p.answers()
		p.requests()
	})
	return l.Addr().String(), nil
}

// A proxied connection is not decoded. Whatever the consumer sends on it is a
// write, from the first id in it on, or from the first fetch if ids never show.
type proxied struct {
	*member
	client, server   net.Conn
	writing, waiting bool
	// muted means that the next answer is lost, and the connection with it.
	muted bool
}

// requests and answers take the lock.
func (p *proxied) requests() {
	buf := make([]byte, proxyBuffer)
	for {
		n, err := p.client.Read(buf)
		if n > 0 {
			p.locked(func() { err = errors.Join(err, p.request(buf[:n])) })
		}
		if err != nil {
			return
		}
	}
}

func (p *proxied) request(data []byte) error {
	ids := p.ids.find(data, false)
	send := func(int, int) error {
		p.announce(ids)
		p.sink.sent++
		p.setWaiting(true)
		_ = p.server.SetWriteDeadline(time.Now().Add(p.drain))
		_, err := p.server.Write(data)
		return err
	}
	p.sink.idsOnWire = p.sink.idsOnWire || len(ids) > 0
	blind := p.habits == nil || !p.habits.idsOnWire
	p.writing = p.writing || len(ids) > 0 || blind && p.fetched > 0
	if !p.writing {
		if err := p.awake(); err != nil {
			return err
		}
		return send(0, 0)
	}
	err := p.write(context.Background(), max(len(ids), 1), ids, false, send)
	if errors.Is(err, ErrUnanswered) {
		p.muted, err = true, nil
	}
	return err
}

func (p *proxied) setWaiting(waiting bool) {
	switch {
	case waiting && !p.waiting:
		p.sink.unanswered++
	case p.waiting && !waiting:
		p.sink.unanswered--
	}
	p.waiting, p.sink.busyAt = waiting, p.clock.now[fair]
}

func (p *proxied) answers() {
	defer p.client.Close()
	buf := make([]byte, proxyBuffer)
	for {
		n, err := p.server.Read(buf)
		lost := false
		if p.locked(func() {
			p.setWaiting(false)
			lost = p.awake() != nil || p.muted
		}); lost {
			return
		}
		if _, writeErr := p.client.Write(buf[:n]); err != nil || writeErr != nil {
			return
		}
	}
}
