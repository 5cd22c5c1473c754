package storeurl_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net"
	"sync/atomic"
	"testing"

	"github.com/offsetlab/offsetlab/sim/store"
)

// listen serves connections on a loopback port and returns its address.
func listen(t *testing.T, serve func(net.Conn)) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { listener.Close() })
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go func() {
				defer conn.Close()
				serve(conn)
			}()
		}
	}()
	return listener.Addr().String()
}

// A tap passes on what pass allows.
type tap struct {
	to   io.Writer
	pass func([]byte) bool
}

func (t tap) Write(data []byte) (int, error) {
	if !t.pass(data) {
		return 0, io.ErrClosedPipe
	}
	return t.to.Write(data)
}

// intercepted connects through a proxy. Once armed, it calls onReply when the
// server answers the next commit, and hangs up instead if that returns false.
func intercepted(t *testing.T, kind string, onReply func() bool) (server store.Server, arm func()) {
	u := parse(t, urlOf(t, kind))
	commit := []byte("\r\nexec\r\n")
	if kind == "mysql" {
		commit, u.RawQuery = []byte("COMMIT"), "tls=false"
	}
	var armed atomic.Bool
	upstream := u.Host
	u.Host = listen(t, func(client net.Conn) {
		conn, err := net.Dial("tcp", upstream)
		if err != nil {
			return
		}
		var committing atomic.Bool
		go func() {
			defer conn.Close()
			_, _ = io.Copy(tap{conn, func(request []byte) bool {
				committing.Store(bytes.Contains(request, commit) && armed.Swap(false))
				return true
			}}, client)
		}()
		_, _ = io.Copy(tap{client, func([]byte) bool { return !committing.Swap(false) || onReply() }}, conn)
	})
	return connect(t, u.String()), func() { armed.Store(true) }
}

func TestLostReplyIsNotRetried(t *testing.T) {
	forEach(t, []string{"mysql", "redis"}, func(t *testing.T, kind string) {
		server, arm := intercepted(t, kind, func() bool { return false })
		db := open(t, server).(store.Database)
		arm()
		// With no range to refuse it, a second attempt would add the rows again.
		if err := db.Write(t.Context(), store.Rows{IDs: span(0, 5)}, nil); err == nil || errors.Is(err, store.ErrRangeRefused) {
			t.Errorf("got %v, want a connection error", err)
		}
		wantRows(t, db, span(0, 5)...)
	})
}

func TestCancelLetsAWriteFinish(t *testing.T) {
	forEach(t, []string{"mysql", "redis"}, func(t *testing.T, kind string) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		server, arm := intercepted(t, kind, func() bool { cancel(); return true })
		db := open(t, server).(store.Database)
		arm()
		must(t, db.Write(ctx, store.Rows{IDs: span(0, 5)}, nil))
		if ctx.Err() == nil {
			t.Error("the proxy saw no commit")
		}
		wantRows(t, db, span(0, 5)...)
	})
}
