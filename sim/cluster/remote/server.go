// Package remote plays a scenario's traffic on a Kafka cluster that someone
// else runs. It creates, touches and removes only topics and groups whose
// names begin with a prefix of its own.
package remote

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/sasl"

	"github.com/offsetlab/offsetlab/sim/internal/link"
)

// Defaults for what a Config leaves out.
const (
	DefaultPrefix  = "offsetlab-"
	DefaultTimeout = 15 * time.Second
)

// Config says how to reach a cluster.
type Config struct {
	// Brokers are some of its addresses, as host:port.
	Brokers []string
	TLS     *tls.Config
	SASL    sasl.Mechanism
	// Prefix starts each name. A random part follows it.
	Prefix string
	// Timeout is how long the cluster may fail to answer before a run ends in an error.
	Timeout time.Duration
}

// A Server is a cluster that has answered. It is safe for concurrent use.
type Server struct {
	config  Config
	options []kgo.Opt
	version string
	// admin outlives the caller's context, to clean up after an interrupt.
	admin *link.Link

	mu             sync.Mutex
	named          int
	topics, groups map[string]bool // those that may exist
}

// These are narrow so that a misplaced password is refused, and not printed.
var (
	addressPattern = regexp.MustCompile(`^([\w.-]+|\[[[:xdigit:]:.]+\])(:\d{1,5})?$`)
	prefixPattern  = regexp.MustCompile(`^[\w.-]{1,100}$`)
)

// Connect checks that the cluster answers, and changes nothing on it.
func Connect(ctx context.Context, c Config) (*Server, error) {
	c.Prefix, c.Timeout = cmp.Or(c.Prefix, DefaultPrefix), cmp.Or(c.Timeout, DefaultTimeout)
	switch {
	case len(c.Brokers) == 0 || slices.ContainsFunc(c.Brokers, func(b string) bool { return !addressPattern.MatchString(b) }):
		return nil, errors.New("give each broker as host:port, with no scheme, user or password")
	case !prefixPattern.MatchString(c.Prefix):
		return nil, errors.New("a prefix is up to 100 letters, digits, dots, dashes and underscores")
	case c.Timeout < 0:
		return nil, errors.New("the timeout must be positive")
	}
	c.Prefix += strings.ToLower(rand.Text()[:12]) + "-"
	s := &Server{config: c, topics: map[string]bool{}, groups: map[string]bool{},
		options: []kgo.Opt{kgo.SeedBrokers(c.Brokers...), kgo.ClientID("offsetlab")}}
	if c.TLS != nil {
		s.options = append(s.options, kgo.DialTLSConfig(c.TLS))
	}
	if c.SASL != nil {
		s.options = append(s.options, kgo.SASL(c.SASL))
	}
	var err error
	if s.admin, err = link.New(context.WithoutCancel(ctx), link.Config{Options: s.options, Patience: c.Timeout}); err != nil {
		return nil, err
	}
	if err := s.greet(ctx); err != nil {
		s.admin.Close()
		return nil, cmp.Or(context.Cause(ctx), fmt.Errorf("cannot reach Kafka at %v: %w", s, err))
	}
	return s, nil
}

// greet asks every broker for its versions, since one that the cluster lists
// under an address that is out of reach would fail a run much later.
func (s *Server) greet(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, s.config.Timeout)
	defer cancel()
	client, err := kgo.NewClient(append(slices.Clone(s.options), kgo.RequestRetries(1))...)
	if err != nil {
		return err
	}
	defer client.Close()
	brokers, err := kadm.NewClient(client).ApiVersions(ctx)
	for _, b := range brokers.Sorted() {
		err = cmp.Or(err, b.Err)
		if b.Err == nil {
			s.version = b.VersionGuess()
		}
	}
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return fmt.Errorf("no answer in %v", s.config.Timeout)
	case errors.Is(err, io.EOF) && s.config.SASL != nil:
		return fmt.Errorf("the broker hung up, so check TLS and the SASL mechanism, user and password: %w", err)
	}
	return err
}

// String lists the brokers' addresses, as they were given.
func (s *Server) String() string { return strings.Join(s.config.Brokers, ",") }

// Version is a guess at Kafka's release, from the requests that it accepts.
func (s *Server) Version() string { return s.version }

// Prefix begins the name of all that this Server creates.
func (s *Server) Prefix() string { return s.config.Prefix }

// Close removes whatever is left. Its error names what it could not remove.
func (s *Server) Close() error {
	defer s.admin.Close()
	if err := s.admin.Try(func(ctx context.Context) error { return s.remove(ctx, "") }); err != nil {
		return fmt.Errorf("could not remove the topics %v and groups %v from Kafka at %v, so please delete them: %w",
			s.marked(s.topics, ""), s.marked(s.groups, ""), s, err)
	}
	return nil
}

func (s *Server) newPrefix() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.named++
	return fmt.Sprintf("%s%d-", s.config.Prefix, s.named)
}

// mark notes whether a topic or group may exist.
func (s *Server) mark(names map[string]bool, name string, exists bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	names[name] = true
	if !exists {
		delete(names, name)
	}
}

func (s *Server) marked(names map[string]bool, prefix string) []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Sorted(maps.Keys(names)), func(name string) bool { return !strings.HasPrefix(name, prefix) })
}

// remove tries once to delete the marked groups and topics under a prefix. It
// never goes by what the cluster lists.
func (s *Server) remove(ctx context.Context, prefix string) (failed error) {
	admin := kadm.NewClient(s.admin.Client)
	removed := func(names map[string]bool, name string, err, absent error) {
		if err == nil || errors.Is(err, absent) {
			s.mark(names, name, false)
		} else {
			failed = err
		}
	}
	for _, group := range s.marked(s.groups, prefix) {
		_, err := admin.DeleteGroup(ctx, group)
		removed(s.groups, group, err, kerr.GroupIDNotFound)
	}
	for _, topic := range s.marked(s.topics, prefix) {
		_, err := admin.DeleteTopic(ctx, topic)
		removed(s.topics, topic, err, kerr.UnknownTopicOrPartition)
	}
	return failed
}
