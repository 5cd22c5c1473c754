package simtest

import (
	"context"
	"errors"
	"net"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/offsetlab/offsetlab/sim/harness"
)

// An Env is the world of one life of the consumer. Its methods are safe for
// concurrent use. After a kill they have no effect, and its brokers are out of reach.
type Env struct {
	// Brokers are on loopback, or in virtual time reachable only through Dial.
	Brokers []string
	// Topic is the first of Topics, which the consumer must read.
	Topic  string
	Topics []string
	Group  string
	// Trial differs between trials. Instance counts, from 1, the copies of the
	// consumer that run side by side in one; a restart keeps it.
	Trial, Instance int
	// Dir is a directory that outlives kills, and that a trial's instances share.
	Dir string
	// Sinks has the address to use for each SinkProxy.
	Sinks map[string]string

	sink  sink
	local *harness.Instance // nil in a child process
}

type sink interface {
	Output(ctx context.Context, values ...[]byte) error
	Skip(ctx context.Context, values ...[]byte) error
	Point(name string) error
}

func newEnv(in *harness.Instance, s sink) *Env {
	local, _ := s.(*harness.Instance)
	return &Env{
		Brokers: in.Brokers, Topic: in.Topics[0], Topics: in.Topics, Group: in.Group,
		Trial: in.Number, Instance: in.Slot, Dir: in.Dir, Sinks: in.Sinks, sink: s, local: local,
	}
}

// Errors of Output and Transact.
var (
	ErrKilled     = harness.ErrKilled
	ErrRefused    = harness.ErrRefused
	ErrUnanswered = harness.ErrUnanswered
	ErrPoison     = harness.ErrPoison
)

// KgoOptions returns franz-go's options for the brokers, topics and group,
// followed by more.
func (e *Env) KgoOptions(more ...kgo.Opt) []kgo.Opt {
	return append([]kgo.Opt{kgo.SeedBrokers(e.Brokers...), kgo.Dialer(e.Dial), kgo.ConsumeTopics(e.Topics...), kgo.ConsumerGroup(e.Group)}, more...)
}

// Dial connects to one of the brokers.
func (e *Env) Dial(ctx context.Context, network, addr string) (net.Conn, error) {
	if e.local == nil {
		return new(net.Dialer).DialContext(ctx, network, addr)
	}
	return e.local.Dial(ctx, network, addr)
}

// Output stands for the write to your sink. Each value is a record's value,
// or anything that holds its id. Like a real write it may be slow, fail, or
// give up when ctx ends, and several values are written one after the other.
//
// With ReadBack, OutputFile or OutputTopic it writes nothing. Call it before
// your own write, so that the harness can hold or fail that.
func (e *Env) Output(ctx context.Context, values ...[]byte) error {
	return e.sink.Output(ctx, values...)
}

// Skip declares records skipped or dead-lettered on purpose, so that they are not lost.
func (e *Env) Skip(ctx context.Context, values ...[]byte) error { return e.sink.Skip(ctx, values...) }

// Point names a place in your code at which the standard suite also kills.
func (e *Env) Point(name string) { _ = e.sink.Point(name) }

// A Tx has Get and Set for keys, and Output for records.
type Tx = harness.Tx

// Transact stands for a transaction on a database that holds your output with
// your offsets or processed ids. All that work does takes effect, or nothing.
// Transactions are serializable, so work may run more than once.
func (e *Env) Transact(ctx context.Context, work func(*Tx) error) error {
	if e.local == nil {
		return errors.New("simtest: a child process has no Transact; use a database of its own in Env.Dir")
	}
	return e.local.Transact(ctx, work)
}
