package tap

import (
	"bytes"
	"errors"
	"net"
	"testing"

	"github.com/twmb/franz-go/pkg/kmsg"
)

// Whatever a client sends, the tap either hands on a request or calls it garbled.
func FuzzFrames(f *testing.F) {
	for _, req := range []kmsg.Request{
		kmsg.NewPtrMetadataRequest(),
		&kmsg.FetchRequest{Version: 12, Topics: []kmsg.FetchRequestTopic{{Topic: "orders", Partitions: make([]kmsg.FetchRequestTopicPartition, 2)}}},
		&kmsg.OffsetCommitRequest{Version: 8, Group: "group"},
		&kmsg.JoinGroupRequest{Version: 5, Group: "group", Protocols: make([]kmsg.JoinGroupRequestProtocol, 1)},
	} {
		f.Add(kmsg.NewRequestFormatter().AppendRequest(nil, req, 1))
	}
	f.Add([]byte("GET / HTTP/1.1\r\n\r\n"))
	f.Add([]byte{0, 0, 0, 0})
	f.Fuzz(func(t *testing.T, sent []byte) {
		frame, err := readFrame(bytes.NewReader(sent))
		if err != nil {
			return
		}
		handled := false
		client, broker := net.Pipe()
		c := newConn(&Tap{opts: Options{Handle: func(*Conn, kmsg.Request) kmsg.Response {
			handled = true
			return nil
		}}}, client, broker)
		c.close()
		if err := c.answer(frame); !bytes.HasPrefix(sent, frame) || err == nil || handled && errors.Is(err, errGarbled) {
			t.Fatalf("frame %x: handled %v, error %v", frame, handled, err)
		}
	})
}
