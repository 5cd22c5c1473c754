package tap

import (
	"encoding/binary"
	"errors"
	"io"
	"net"

	"github.com/twmb/franz-go/pkg/kbin"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/offsetlab/offsetlab/sim/internal/wire"
)

// ErrCut is the error of a dial after Cut.
var ErrCut = errors.New("this instance of the consumer was killed")

var errGarbled = errors.New("not a Kafka request")

// maxFrame is Kafka's default socket.request.max.bytes.
const maxFrame = 100 << 20

// A Conn is one connection of the client. Like a broker, it takes one request at a time.
type Conn struct {
	tap    *Tap
	client net.Conn
	broker wire.Conn
	// waiting holds a token while another request is queued.
	waiting chan struct{}
	after   func()
}

func newConn(t *Tap, client, broker net.Conn) *Conn {
	return &Conn{tap: t, client: client, waiting: make(chan struct{}, 1), broker: wire.Conn{
		ReadWriteCloser: broker, Formatter: *kmsg.NewRequestFormatter(kmsg.FormatterClientID(t.opts.ClientID)),
	}}
}

// Forward returns the broker's answer to req, or nil if the broker is out of
// reach. Bytes in the answer last until the next call.
func (c *Conn) Forward(req kmsg.Request) kmsg.Response {
	resp := req.ResponseKind()
	if c.broker.Do(req, resp) != nil {
		return nil
	}
	return resp
}

// Waiting is ready once another request waits behind this one, or the client has left.
func (c *Conn) Waiting() <-chan struct{} { return c.waiting }

// AfterReply has do called once the answer to this request is written.
func (c *Conn) AfterReply(do func()) { c.after = do }

func (c *Conn) close() {
	c.client.Close()
	c.broker.Close()
}

func (c *Conn) serve() {
	defer c.close()
	frames, done := make(chan []byte), make(chan struct{})
	defer close(done)
	go c.read(frames, done)
	for frame := range frames {
		if err := c.answer(frame); err != nil {
			if errors.Is(err, errGarbled) {
				c.tap.opts.Garbled()
			}
			return
		}
	}
}

// read hands over each frame, and signals Waiting until it is taken.
func (c *Conn) read(frames chan<- []byte, done <-chan struct{}) {
	defer close(c.waiting)
	defer close(frames)
	for {
		frame, err := readFrame(c.client)
		if errors.Is(err, errGarbled) {
			c.tap.opts.Garbled()
		}
		if err != nil {
			return
		}
		select {
		case frames <- frame:
			continue
		default:
			c.waiting <- struct{}{}
		}
		select {
		case frames <- frame:
		case <-done:
			return
		}
		select {
		case <-c.waiting:
		default:
		}
	}
}

// readFrame returns a message with the size that precedes it.
func readFrame(r io.Reader) ([]byte, error) {
	var head [4]byte
	if _, err := io.ReadFull(r, head[:]); err != nil {
		return nil, err
	}
	size := binary.BigEndian.Uint32(head[:])
	if size > maxFrame {
		return nil, errGarbled
	}
	frame := make([]byte, len(head)+int(size))
	_, err := io.ReadFull(r, frame[copy(frame, head[:]):])
	return frame, err
}

func (c *Conn) answer(frame []byte) error {
	r := kbin.Reader{Src: frame[4:]}
	req, version, correlation := kmsg.RequestForKey(r.Int16()), r.Int16(), r.Int32()
	r.NullableString()
	if req == nil || !r.Ok() {
		return errGarbled
	}
	if req.Key() == kmsg.ApiVersions.Int16() { // whose answer may be of any version
		return c.relay(frame)
	}
	req.SetVersion(version)
	if req.IsFlexible() {
		kmsg.SkipTags(&r)
	}
	if req.ReadFrom(r.Src) != nil {
		return errGarbled
	}
	produce, _ := req.(*kmsg.ProduceRequest)
	unanswered := produce != nil && produce.Acks == 0
	if unanswered {
		produce.Acks = 1
	}

	c.after = func() {}
	defer func() { c.after() }()
	resp := c.tap.opts.Handle(c, req)
	if resp == nil {
		return net.ErrClosed
	}
	if unanswered {
		return nil
	}
	c.tap.readdress(resp)
	out := binary.BigEndian.AppendUint32(make([]byte, 4, 256), uint32(correlation))
	if resp.IsFlexible() {
		out = append(out, 0) // no tagged fields
	}
	out = resp.AppendTo(out)
	binary.BigEndian.PutUint32(out, uint32(len(out)-4))
	_, err := c.client.Write(out)
	return err
}

// relay passes a request and its answer on as they are.
func (c *Conn) relay(frame []byte) error {
	_, err := c.broker.Write(frame)
	if err == nil {
		frame, err = readFrame(c.broker)
	}
	if err == nil {
		_, err = c.client.Write(frame)
	}
	return err
}
