// Package memnet provides buffered in-memory connections.
//
// Unlike with net.Pipe, a write never waits for the reader. Reads wait on a
// sync.Cond, which a testing/synctest bubble counts as durably blocked.
package memnet

import (
	"bytes"
	"io"
	"net"
	"os"
	"sync"
	"time"

	"github.com/offsetlab/offsetlab/internal/spare"
)

// Pipe returns the two ends of a connection between addresses a and b. What
// one end wrote before it closed can still be read at the other.
func Pipe(a, b net.Addr) (atA, atB net.Conn) {
	p := new(struct {
		ab, ba flow
		a, b   conn
	})
	p.ab.changed.L, p.ba.changed.L = &p.ab.mu, &p.ba.mu
	p.ab.unread, p.ba.unread = *bytes.NewBuffer(spare.Bytes.Get(1)), *bytes.NewBuffer(spare.Bytes.Get(1))
	p.a = conn{in: &p.ba, out: &p.ab, local: a, remote: b}
	p.b = conn{in: &p.ab, out: &p.ba, local: b, remote: a}
	return &p.a, &p.b
}

// A flow is one direction of a connection.
type flow struct {
	mu      sync.Mutex
	changed sync.Cond
	unread  bytes.Buffer

	readerClosed, writerClosed bool
	readBy, writeBy            time.Time
	alarm                      *time.Timer // wakes readers at readBy
}

// update makes a change that waiting readers must see.
func (f *flow) update(change func()) {
	f.mu.Lock()
	change()
	f.mu.Unlock()
	f.changed.Broadcast()
}

func (f *flow) stopAlarm() {
	if f.alarm != nil {
		f.alarm.Stop()
	}
}

func passed(deadline time.Time) bool { return !deadline.IsZero() && time.Until(deadline) <= 0 }

type conn struct {
	in, out       *flow
	local, remote net.Addr
}

func (c *conn) Read(p []byte) (int, error) {
	f := c.in
	f.mu.Lock()
	defer f.mu.Unlock()
	for {
		switch {
		case f.readerClosed:
			return 0, c.failure("read", net.ErrClosed)
		case passed(f.readBy):
			return 0, c.failure("read", os.ErrDeadlineExceeded)
		case f.unread.Len() > 0 || len(p) == 0:
			return f.unread.Read(p)
		case f.writerClosed:
			return 0, io.EOF
		}
		f.changed.Wait()
	}
}

func (c *conn) Write(p []byte) (int, error) {
	f := c.out
	f.mu.Lock()
	defer f.mu.Unlock()
	switch {
	case f.writerClosed || f.readerClosed:
		return 0, c.failure("write", net.ErrClosed)
	case passed(f.writeBy):
		return 0, c.failure("write", os.ErrDeadlineExceeded)
	}
	f.changed.Broadcast()
	return f.unread.Write(p)
}

// failure has the type of a socket's errors, by which clients decide to retry.
func (c *conn) failure(op string, err error) error {
	return &net.OpError{Op: op, Net: c.local.Network(), Source: c.local, Addr: c.remote, Err: err}
}

func (c *conn) Close() error {
	c.in.update(func() {
		c.in.readerClosed = true
		c.in.stopAlarm()
		c.in.unread.Reset()
		spare.Bytes.Put(c.in.unread.Bytes())
		c.in.unread = bytes.Buffer{}
	})
	c.out.update(func() { c.out.writerClosed = true })
	return nil
}

func (c *conn) SetReadDeadline(t time.Time) error {
	f := c.in
	f.update(func() {
		f.readBy = t
		f.stopAlarm()
		if !t.IsZero() && !f.readerClosed {
			f.alarm = time.AfterFunc(time.Until(t), func() { f.update(func() {}) })
		}
	})
	return nil
}

func (c *conn) SetWriteDeadline(t time.Time) error {
	c.out.update(func() { c.out.writeBy = t })
	return nil
}

func (c *conn) SetDeadline(t time.Time) error {
	_ = c.SetWriteDeadline(t)
	return c.SetReadDeadline(t)
}

func (c *conn) LocalAddr() net.Addr  { return c.local }
func (c *conn) RemoteAddr() net.Addr { return c.remote }
