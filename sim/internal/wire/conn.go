// Package wire speaks the Kafka protocol one request at a time, with no
// goroutines, timers or retries.
package wire

import (
	"encoding/binary"
	"fmt"
	"io"
	"slices"

	"github.com/twmb/franz-go/pkg/kbin"
	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/offsetlab/offsetlab/internal/spare"
)

// A Send sends req, at the version that it has, to one broker and decodes the
// answer into resp. Fetched batches belong to the caller; other bytes in resp
// last until the next request.
type Send func(node int32, req kmsg.Request, resp kmsg.Response) error

// A Conn sends requests over one connection. It is not safe for concurrent use.
type Conn struct {
	io.ReadWriteCloser
	// Formatter sets the client id. The zero value sends none.
	Formatter kmsg.RequestFormatter
	// FetchBuffer, if set, supplies the bytes that a fetch's answer is read into.
	FetchBuffer func(size int) []byte

	buf         []byte
	correlation int32
}

// Do sends req and decodes the answer into resp.
func (c *Conn) Do(req kmsg.Request, resp kmsg.Response) error {
	err := c.write(req)
	if err == nil {
		resp.SetVersion(req.GetVersion())
		err = c.read(resp)
	}
	if err != nil {
		return fmt.Errorf("%s request: %w", kmsg.NameForKey(req.Key()), err)
	}
	return nil
}

// Release gives up the memory of c, and so the bytes of its last answer.
func (c *Conn) Release() {
	spare.Bytes.Put(c.buf)
	c.buf = nil
}

func (c *Conn) write(req kmsg.Request) error {
	if c.buf == nil {
		c.buf = spare.Bytes.Get(1)
	}
	c.correlation++
	c.buf = c.Formatter.AppendRequest(c.buf[:0], req, c.correlation)
	_, err := c.Write(c.buf)
	return err
}

func (c *Conn) read(resp kmsg.Response) error {
	head := c.buf[:8]
	if _, err := io.ReadFull(c, head); err != nil {
		return err
	}
	size, correlation := int(binary.BigEndian.Uint32(head))-4, int32(binary.BigEndian.Uint32(head[4:]))
	if size < 0 || correlation != c.correlation {
		return fmt.Errorf("got the answer to request %d, want %d", correlation, c.correlation)
	}
	var body []byte
	switch {
	case resp.Key() != kmsg.Fetch.Int16():
		c.buf = slices.Grow(c.buf[:0], size)
		body = c.buf[:size]
	case c.FetchBuffer != nil:
		body = c.FetchBuffer(size)
	default:
		body = make([]byte, size) // the records will point into it
	}
	if _, err := io.ReadFull(c, body); err != nil {
		return err
	}
	if resp.IsFlexible() {
		header := kbin.Reader{Src: body}
		kmsg.SkipTags(&header)
		body = header.Src
	}
	return resp.ReadFrom(body)
}

// Kinds of coordinator.
const (
	GroupCoordinator       = 0
	TransactionCoordinator = 1
)

// Coordinator asks the broker via which broker coordinates key.
func (send Send) Coordinator(via int32, kind int8, key string) (int32, error) {
	var resp kmsg.FindCoordinatorResponse
	req := kmsg.FindCoordinatorRequest{Version: 1, CoordinatorKey: key, CoordinatorType: kind}
	if err := send(via, &req, &resp); err != nil {
		return 0, err
	}
	return resp.NodeID, kerr.ErrorForCode(resp.ErrorCode)
}
