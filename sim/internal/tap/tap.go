// Package tap stands between one Kafka client process and the brokers. The
// process gets broker addresses of its own, so that each request is known to
// be its own, and all its connections can be cut at once.
package tap

import (
	"context"
	"fmt"
	"net"
	"slices"
	"sync"

	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/offsetlab/offsetlab/sim/internal/loopback"
	"github.com/offsetlab/offsetlab/sim/internal/memnet"
)

// Options connect a Tap.
type Options struct {
	// Brokers are the real addresses, by node, and Dial reaches them.
	Brokers []string
	Dial    func(ctx context.Context, network, addr string) (net.Conn, error)
	// Listen opens a loopback port for each broker. Without it only Tap.Dial connects.
	Listen bool
	// ClientID replaces the client's own in every request.
	ClientID string
	// Handle answers a request, or returns nil to hang up. It is called for one
	// request of a connection at a time, and never for ApiVersions.
	Handle func(*Conn, kmsg.Request) kmsg.Response
	// Connected hears of each connection, and Garbled of one that is not plain Kafka.
	Connected, Garbled func()
}

// A Tap is safe for concurrent use.
type Tap struct {
	opts      Options
	addrs     []*net.TCPAddr
	listeners []net.Listener

	mu    sync.Mutex
	cut   bool
	conns map[*Conn]struct{}
}

// firstPort numbers the in-memory addresses, behind which is no socket.
const firstPort = 29092

// Open returns a Tap that is ready for connections.
func Open(opts Options) (*Tap, error) {
	t := &Tap{opts: opts, conns: map[*Conn]struct{}{}}
	for node := range opts.Brokers {
		addr := &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: firstPort + node}
		if opts.Listen {
			l, err := loopback.Listen()
			if err != nil {
				t.Close()
				return nil, err
			}
			t.listeners, addr = append(t.listeners, l), l.Addr().(*net.TCPAddr)
		}
		t.addrs = append(t.addrs, addr)
	}
	for node, l := range t.listeners {
		go loopback.Serve(l, func(conn net.Conn) { _ = t.admit(node, conn) })
	}
	return t, nil
}

// Addrs returns the brokers' addresses as the client knows them.
func (t *Tap) Addrs() []string {
	addrs := make([]string, len(t.addrs))
	for i, addr := range t.addrs {
		addrs[i] = addr.String()
	}
	return addrs
}

// Dial connects in memory to one of Addrs. It reaches nothing else.
func (t *Tap) Dial(ctx context.Context, addr string) (net.Conn, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	node := slices.Index(t.Addrs(), addr)
	if node < 0 {
		return nil, fmt.Errorf("dial %s: this instance's brokers are at %v", addr, t.Addrs())
	}
	client, server := memnet.Pipe(&net.TCPAddr{IP: t.addrs[node].IP}, t.addrs[node])
	if err := t.admit(node, server); err != nil {
		return nil, err
	}
	return client, nil
}

// admit serves a connection, or closes it.
func (t *Tap) admit(node int, client net.Conn) error {
	t.opts.Connected()
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.cut {
		client.Close()
		return ErrCut
	}
	broker, err := t.opts.Dial(context.Background(), "tcp", t.opts.Brokers[node])
	if err != nil {
		client.Close()
		return err
	}
	c := newConn(t, client, broker)
	t.conns[c] = struct{}{}
	go func() {
		c.serve()
		t.mu.Lock()
		defer t.mu.Unlock()
		delete(t.conns, c)
	}()
	return nil
}

// Cut closes every connection and refuses new ones. It keeps the ports, so
// that a client that goes on dialling them reaches nobody else.
func (t *Tap) Cut() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.cut = true
	for c := range t.conns {
		c.close()
	}
}

// Close cuts the client off and gives up the ports.
func (t *Tap) Close() {
	t.Cut()
	for _, l := range t.listeners {
		l.Close()
	}
}

// readdress puts the Tap's addresses in place of the brokers' own.
func (t *Tap) readdress(resp kmsg.Response) {
	set := func(node int32, host *string, port *int32) {
		if node >= 0 && int(node) < len(t.addrs) && *port > 0 {
			*host, *port = t.addrs[node].IP.String(), int32(t.addrs[node].Port)
		}
	}
	switch resp := resp.(type) {
	case *kmsg.MetadataResponse:
		for i, b := range resp.Brokers {
			set(b.NodeID, &resp.Brokers[i].Host, &resp.Brokers[i].Port)
		}
	case *kmsg.DescribeClusterResponse:
		for i, b := range resp.Brokers {
			set(b.NodeID, &resp.Brokers[i].Host, &resp.Brokers[i].Port)
		}
	case *kmsg.FetchResponse:
		for i, b := range resp.Brokers {
			set(b.NodeID, &resp.Brokers[i].Host, &resp.Brokers[i].Port)
		}
	case *kmsg.ProduceResponse:
		for i, b := range resp.Brokers {
			set(b.NodeID, &resp.Brokers[i].Host, &resp.Brokers[i].Port)
		}
	case *kmsg.FindCoordinatorResponse:
		set(resp.NodeID, &resp.Host, &resp.Port)
		for i, b := range resp.Coordinators {
			set(b.NodeID, &resp.Coordinators[i].Host, &resp.Coordinators[i].Port)
		}
	}
}
