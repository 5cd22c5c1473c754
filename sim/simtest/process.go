package simtest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strconv"
	"sync"
	"syscall"
	"testing"

	"github.com/offsetlab/offsetlab/sim/harness"
)

const (
	// childVariable tells a child process which call of its test to serve.
	childVariable = "OFFSETLAB_SIMTEST_CALL"
	sinkVariable  = "OFFSETLAB_SINK_"
)

// InChild reports whether this process is one life of a consumer, started by
// Process. A test can then skip work that its parent has done.
func InChild() bool {
	_, inChild := os.LookupEnv(childVariable)
	return inChild
}

// calls counts the calls of Check and Run in each running test.
var calls = struct {
	sync.Mutex
	made map[*testing.T]int
}{made: map[*testing.T]int{}}

func nextCall(t *testing.T) string {
	calls.Lock()
	defer calls.Unlock()
	calls.made[t]++
	if calls.made[t] == 1 {
		t.Cleanup(func() {
			calls.Lock()
			defer calls.Unlock()
			delete(calls.made, t)
		})
	}
	return t.Name() + "#" + strconv.Itoa(calls.made[t])
}

// inChildProcess makes the consumer a run of this test binary.
func (c *config) inChildProcess(call string) error {
	binary, err := os.Executable()
	c.Command = &harness.Command{Args: []string{binary, "-test.run=" + pattern(c.t.Name())}, Env: []string{childVariable + "=" + call}}
	for name := range c.SinkProxies {
		c.Command.Env = append(c.Command.Env, sinkVariable+name+"={sink:"+name+"}")
	}
	c.Output.Reported = c.Output.ReadBack == nil && c.Output.File == "" && c.Output.Topic == ""
	return err
}

var errNotThisCall = errors.New("simtest: a child process passes over the test's earlier calls; give each its own subtest")

// serveChild runs the consumer and exits, if this is the call that the parent made.
func (c *config) serveChild(call string, consumer Consumer) error {
	if call != os.Getenv(childVariable) {
		return errNotThisCall
	}
	in, remote := harness.Inherited()
	in.Sinks = map[string]string{}
	for name := range c.SinkProxies {
		in.Sinks[name] = os.Getenv(sinkVariable + name)
	}
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	err := consumer(ctx, newEnv(&in, remote))
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
	return nil
}
