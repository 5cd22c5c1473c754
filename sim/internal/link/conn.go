package link

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"
	"github.com/twmb/franz-go/pkg/sasl"

	"github.com/offsetlab/offsetlab/sim/internal/wire"
)

const (
	// answerTimeout is kgo's limit for a request that does not wait in the broker.
	answerTimeout = 10 * time.Second
	// lastFetchByName is the last version that names topics, rather than numbers them.
	lastFetchByName = 12
)

// A conn carries fetches to one broker, one at a time. It has the dialer and
// the SASL mechanism of the link's client, which would itself allocate a new
// buffer for every answer.
type conn struct {
	wire.Conn
	socket       net.Conn
	fetchVersion int16
}

// sendFetch reads the answer into what buffer returns.
func (l *Link) sendFetch(ctx context.Context, node int32, req *kmsg.FetchRequest, buffer func(size int) []byte) (*kmsg.FetchResponse, error) {
	address, c := l.takeIdle(node)
	for {
		var err error
		fresh, resp := c == nil, kmsg.NewPtrFetchResponse()
		if fresh {
			if c, err = l.dial(ctx, address); err != nil {
				return nil, fmt.Errorf("connecting to broker %d: %w", node, err)
			}
		}
		req.Version, c.FetchBuffer = c.fetchVersion, buffer
		err = c.do(ctx, req, resp)
		c.FetchBuffer = nil
		if err == nil {
			l.putIdle(address, c)
			return resp, nil
		}
		_ = c.Close()
		if fresh || ctx.Err() != nil {
			return nil, err
		}
		c = nil // a broker hangs up when it restarts, on idle clients, and when a login expires
	}
}

// takeIdle returns a broker's address and, if there is one, a connection to it.
func (l *Link) takeIdle(node int32) (address string, c *conn) {
	l.mu.Lock()
	defer l.mu.Unlock()
	address = l.addresses[node]
	if idle := l.idle[address]; len(idle) > 0 {
		c, l.idle[address] = idle[len(idle)-1], idle[:len(idle)-1]
	}
	return address, c
}

func (l *Link) putIdle(address string, c *conn) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.idle[address] = append(l.idle[address], c)
}

func (l *Link) dial(ctx context.Context, address string) (*conn, error) {
	dial := l.Client.OptValue(kgo.Dialer).(func(context.Context, string, string) (net.Conn, error))
	socket, err := dial(ctx, "tcp", address)
	if err != nil {
		return nil, err
	}
	id := kmsg.FormatterClientID(l.Client.OptValue(kgo.ClientID).(string))
	c := &conn{Conn: wire.Conn{ReadWriteCloser: socket, Formatter: *kmsg.NewRequestFormatter(id)}, socket: socket}
	err = c.agreeVersion(ctx)
	if mechanisms := l.Client.OptValue(kgo.SASL).([]sasl.Mechanism); err == nil && len(mechanisms) > 0 {
		err = c.logIn(ctx, mechanisms[0], address)
	}
	if err != nil {
		_ = c.Close()
		return nil, err
	}
	return c, nil
}

// do leaves the connection of no use after an error.
func (c *conn) do(ctx context.Context, req kmsg.Request, resp kmsg.Response) error {
	if err := c.socket.SetDeadline(time.Now().Add(answerTimeout)); err != nil {
		return err
	}
	defer context.AfterFunc(ctx, func() { _ = c.Close() })()
	return c.Do(req, resp)
}

func (c *conn) agreeVersion(ctx context.Context) error {
	var resp kmsg.ApiVersionsResponse
	err := c.do(ctx, new(kmsg.ApiVersionsRequest), &resp)
	for _, key := range resp.ApiKeys {
		if key.ApiKey == kmsg.Fetch.Int16() {
			c.fetchVersion = min(key.MaxVersion, lastFetchByName)
		}
	}
	return cmp.Or(err, kerr.ErrorForCode(resp.ErrorCode))
}

func (c *conn) logIn(ctx context.Context, mechanism sasl.Mechanism, address string) error {
	var handshake kmsg.SASLHandshakeResponse
	err := c.do(ctx, &kmsg.SASLHandshakeRequest{Version: 1, Mechanism: mechanism.Name()}, &handshake)
	if err := cmp.Or(err, kerr.ErrorForCode(handshake.ErrorCode)); err != nil {
		return err
	}
	session, message, err := mechanism.Authenticate(ctx, address)
	for done := false; err == nil && (!done || len(message) > 0); {
		var answer kmsg.SASLAuthenticateResponse
		err = c.do(ctx, &kmsg.SASLAuthenticateRequest{SASLAuthBytes: message}, &answer)
		if err = cmp.Or(err, kerr.ErrorForCode(answer.ErrorCode)); err != nil || done {
			break
		}
		done, message, err = session.Challenge(answer.SASLAuthBytes)
	}
	return err
}
