package cluster

import (
	"context"
	"fmt"
	"net"
	"os"
	"sync"
	"sync/atomic"
	"syscall"

	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/offsetlab/offsetlab/sim/internal/memnet"
	"github.com/offsetlab/offsetlab/sim/internal/wire"
)

// firstPort numbers the brokers' in-memory addresses, behind which is no socket.
const firstPort = 19092

var localhost = net.IPv4(127, 0, 0, 1)

// A broker is the network side of one kfake broker, and its net.Listener.
type broker struct {
	node     int32
	addr     net.Addr
	cluster  *Cluster
	tcp      net.Listener // nil without Loopback
	arrivals chan net.Conn
	closed   chan struct{}
	closing  sync.Once

	// Under the Cluster's lock.
	own  wire.Conn // opened on first use; no fault cuts it
	down int       // the broker-down faults in force

	mu      sync.Mutex
	blocks  atomic.Int32 // the faults that keep consumers away; mu is needed only to raise it
	outside map[*outsideConn]struct{}
}

// listener returns the function with which kfake opens each broker in turn.
func (c *Cluster) listener() func(network, address string) (net.Listener, error) {
	var node int32
	return func(network, address string) (net.Listener, error) {
		b := &c.brokers[node]
		b.cluster, b.node, b.addr = c, node, &net.TCPAddr{IP: localhost, Port: firstPort + int(node)}
		b.arrivals, b.closed = make(chan net.Conn), make(chan struct{})
		node++
		if c.opts.Loopback {
			tcp, err := net.Listen(network, address)
			if err != nil {
				return nil, err
			}
			b.tcp, b.addr = tcp, tcp.Addr()
			go b.serveTCP()
		}
		return b, nil
	}
}

// serveTCP keeps the port while the broker is blocked, so that no other
// process can take it, and closes each connection at once.
func (b *broker) serveTCP() {
	for {
		conn, err := b.tcp.Accept()
		if err != nil {
			return
		}
		b.admit(conn)
	}
}

func (b *broker) Addr() net.Addr { return b.addr }

func (b *broker) Accept() (net.Conn, error) {
	select {
	case conn := <-b.arrivals:
		return conn, nil
	case <-b.closed:
		return nil, net.ErrClosed
	}
}

func (b *broker) Close() error {
	b.closing.Do(func() {
		close(b.closed)
		if b.tcp != nil {
			b.tcp.Close()
		}
	})
	return nil
}

// deliver gives kfake its side of a connection, or closes it.
func (b *broker) deliver(conn net.Conn) bool {
	select {
	case b.arrivals <- conn:
		return true
	case <-b.closed:
		conn.Close()
		return false
	}
}

// admit delivers an outside client's connection, unless the broker is blocked.
func (b *broker) admit(raw net.Conn) bool {
	b.cluster.visited.Store(true)
	conn := &outsideConn{raw, b}
	b.mu.Lock()
	blocked := b.blocked()
	if !blocked {
		if b.outside == nil {
			b.outside = map[*outsideConn]struct{}{}
		}
		b.outside[conn] = struct{}{}
	}
	b.mu.Unlock()
	switch {
	case blocked:
		raw.Close()
		return false
	case b.cluster.opts.Wrap != nil:
		return b.deliver(b.cluster.opts.Wrap(b.node, conn))
	}
	return b.deliver(conn)
}

// An outsideConn leaves its broker's list when it is closed.
type outsideConn struct {
	net.Conn
	at *broker
}

func (c *outsideConn) Close() error {
	c.at.mu.Lock()
	delete(c.at.outside, c)
	c.at.mu.Unlock()
	return c.Conn.Close()
}

// block cuts consumers off until a matching unblock.
func (b *broker) block() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.blocks.Add(1)
	for conn := range b.outside {
		conn.Conn.Close()
	}
	clear(b.outside)
}

func (b *broker) unblock() { b.blocks.Add(-1) }

func (b *broker) blocked() bool { return b.blocks.Load() > 0 }

// hangUp ends all connections for good.
func (b *broker) hangUp() {
	b.block()
	if b.own.ReadWriteCloser != nil {
		b.own.Close()
		b.own.Release()
	}
}

func (b *broker) pipe() (client, server net.Conn) {
	return memnet.Pipe(&net.TCPAddr{IP: localhost}, b.addr)
}

// send is the cluster's own wire.Send.
func (c *Cluster) send(node int32, req kmsg.Request, resp kmsg.Response) error {
	b := &c.brokers[node]
	if b.own.ReadWriteCloser == nil {
		client, server := b.pipe()
		b.own.ReadWriteCloser = client
		b.deliver(server)
	}
	return b.own.Do(req, resp)
}

// Addrs returns the brokers' addresses, by node. Without Loopback they mean
// something only to Dial.
func (c *Cluster) Addrs() []string {
	addrs := make([]string, brokers)
	for i := range addrs {
		addrs[i] = c.brokers[i].addr.String()
	}
	return addrs
}

// Dial connects an outside client, in memory, to the broker at one of Addrs.
// It reaches nothing else.
func (c *Cluster) Dial(ctx context.Context, network, addr string) (net.Conn, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	for i := range c.brokers {
		if b := &c.brokers[i]; b.addr.String() == addr {
			client, server := b.pipe()
			if !b.admit(server) {
				return nil, &net.OpError{Op: "dial", Net: network, Addr: b.addr, Err: os.NewSyscallError("connect", syscall.ECONNREFUSED)}
			}
			return client, nil
		}
	}
	return nil, fmt.Errorf("dial %s: the cluster's brokers are at %v", addr, c.Addrs())
}
