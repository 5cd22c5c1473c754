package memnet_test

import (
	"errors"
	"io"
	"net"
	"os"
	"testing"
	"testing/synctest"
	"time"

	"github.com/offsetlab/offsetlab/sim/internal/memnet"
)

func pipe() (a, b net.Conn) { return memnet.Pipe(&net.TCPAddr{Port: 1}, &net.TCPAddr{Port: 2}) }

func TestWritesOutliveTheWriter(t *testing.T) {
	a, b := pipe()
	if _, err := io.WriteString(a, "last words"); err != nil {
		t.Fatal(err)
	}
	a.Close()
	if got, err := io.ReadAll(b); string(got) != "last words" || err != nil {
		t.Errorf("read %q, %v", got, err)
	}
	if _, err := io.WriteString(b, "too late"); !errors.Is(err, net.ErrClosed) {
		t.Errorf("writing to a closed peer: %v", err)
	}
}

func TestWaitingReadEnds(t *testing.T) {
	for name, c := range map[string]struct {
		act   func(reader, peer net.Conn) error
		want  error
		after time.Duration
	}{
		"close":         {func(r, _ net.Conn) error { return r.Close() }, net.ErrClosed, 0},
		"peer's close":  {func(_, p net.Conn) error { return p.Close() }, io.EOF, 0},
		"past deadline": {func(r, _ net.Conn) error { return r.SetDeadline(time.Unix(1, 0)) }, os.ErrDeadlineExceeded, 0},
		"later deadline": {func(r, _ net.Conn) error {
			return errors.Join(r.SetDeadline(time.Now().Add(time.Second)), r.SetDeadline(time.Now().Add(time.Hour)))
		}, os.ErrDeadlineExceeded, time.Hour},
	} {
		synctest.Test(t, func(t *testing.T) {
			reader, peer := pipe()
			began, result := time.Now(), make(chan error)
			go func() {
				_, err := reader.Read(make([]byte, 1))
				result <- err
			}()
			synctest.Wait()
			if err := c.act(reader, peer); err != nil {
				t.Fatal(err)
			}
			if err := <-result; !errors.Is(err, c.want) || time.Since(began) != c.after {
				t.Errorf("%s: got %v after %v, want %v after %v", name, err, time.Since(began), c.want, c.after)
			}
		})
	}
}
