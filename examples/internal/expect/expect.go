// Package expect holds what the tests of the examples share. A test of your own
// consumer needs none of it: simtest.Check is enough.
package expect

import (
	"slices"
	"testing"

	"github.com/offsetlab/offsetlab/sim/explore"
	"github.com/offsetlab/offsetlab/sim/simtest"
)

// Caught fails the test unless the consumer breaks its promise by one mechanism.
func Caught(t *testing.T, mechanism string, promise simtest.Promise, consumer simtest.Consumer, options ...simtest.Option) {
	t.Helper()
	result, err := simtest.Run(t, promise, consumer, options...)
	if err != nil {
		t.Fatal(err)
	}
	t.Log(result.Report(nil))
	Cause(t, mechanism, result.Breaches())
}

// Cause fails the test unless one of the breaches has the mechanism.
func Cause(t *testing.T, mechanism string, breaches []explore.Counterexample) {
	t.Helper()
	if !slices.ContainsFunc(breaches, func(c explore.Counterexample) bool { return c.Mechanism == mechanism }) {
		t.Errorf("the consumer was not caught with the cause %s", mechanism)
	}
}

// Clock puts options on a virtual clock under go test -tags synctests, and
// otherwise leaves them in real time.
func Clock(options ...simtest.Option) []simtest.Option {
	if virtual {
		return append(options, simtest.VirtualTime())
	}
	return options
}
