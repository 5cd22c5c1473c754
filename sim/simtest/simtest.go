// Package simtest tests your own Kafka consumer from go test. It runs the
// consumer on a fake cluster, again and again, each time with a fault in a
// different place, and fails the test if a record is lost or repeated against
// your promise.
//
//	func TestConsumer(t *testing.T) {
//		simtest.Check(t, simtest.AtLeastOnce, func(ctx context.Context, env *simtest.Env) error {
//			client, err := kgo.NewClient(env.KgoOptions()...)
//			if err != nil {
//				return err
//			}
//			defer client.Close()
//			return consume(ctx, client, func(r *kgo.Record) error { return env.Output(ctx, r.Value) })
//		})
//	}
//
// The function is one life of your process. It is called again after each
// kill, and from several trials at once, so it must create all its state itself.
package simtest

import (
	"context"
	"fmt"
	"regexp"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/offsetlab/offsetlab/sim/explore"
	"github.com/offsetlab/offsetlab/sim/harness"
)

// A Promise is what a consumer claims to do with each record.
type Promise = explore.Guarantee

// The promises.
const (
	AtLeastOnce = explore.AtLeastOnce
	AtMostOnce  = explore.AtMostOnce
	ExactlyOnce = explore.ExactlyOnce
)

// A Consumer runs until its context ends. If it returns before, it is
// restarted, as a supervisor would.
type Consumer func(ctx context.Context, env *Env) error

// A Result is what the trials showed.
type Result = harness.Result

// onlyVariable names the one trial to run.
const onlyVariable = "OFFSETLAB_ONLY"

// Check runs the standard suite, and fails the test unless the promise holds.
func Check(t *testing.T, promise Promise, consumer Consumer, options ...Option) *Result {
	t.Helper()
	c := configure(t, promise, options)
	result, err := c.run(consumer)
	return c.report(result, err)
}

// Run is Check that leaves the test alone, for a test that expects a broken
// promise. An error means that there is no verdict: the set-up is wrong, or the
// consumer panicked or hung.
func Run(t *testing.T, promise Promise, consumer Consumer, options ...Option) (*Result, error) {
	t.Helper()
	return configure(t, promise, options).run(consumer)
}

func (c *config) run(consumer Consumer) (*Result, error) {
	call := nextCall(c.t)
	if InChild() {
		return nil, c.serveChild(call, consumer)
	}
	if c.err != nil {
		return nil, c.err
	}
	if c.process || c.Output.ReadBack != nil || c.Output.File != "" {
		if err := c.inChildProcess(call); err != nil {
			return nil, err
		}
	} else {
		c.Func = func(ctx context.Context, in *harness.Instance) error { return consumer(ctx, newEnv(in, in)) }
	}
	return harness.Check(c.t.Context(), c.Options)
}

func (c *config) report(result *Result, err error) *Result {
	t := c.t
	t.Helper()
	if InChild() {
		return new(Result)
	}
	if err != nil {
		t.Fatal(err)
	}
	text := result.Report(func(example *explore.Counterexample) []string {
		rerun := fmt.Sprintf("rerun:    %s=%s go test -run '%s'%s", onlyVariable, result.CaseOf(example).Name, pattern(t.Name()), build())
		files, err := result.Save(example, c.saveIn)
		if err != nil {
			return []string{rerun, "not saved: " + err.Error()}
		}
		return []string{rerun, "history:  " + files.History, "timeline: " + files.Timeline}
	})
	if result.Kept() {
		t.Log(text)
	} else {
		t.Error(text)
	}
	return result
}

// build is what go test needs to build this test again: its tags and its package.
func build() (args string) {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return ""
	}
	for _, setting := range info.Settings {
		if setting.Key == "-tags" {
			args = " -tags " + setting.Value
		}
	}
	return args + " " + strings.TrimSuffix(info.Path, ".test")
}

// pattern matches one test and no other.
func pattern(name string) string {
	levels := strings.Split(name, "/")
	for i, level := range levels {
		levels[i] = "^" + strings.ReplaceAll(regexp.QuoteMeta(level), "'", `\x27`) + "$"
	}
	return strings.Join(levels, "/")
}
