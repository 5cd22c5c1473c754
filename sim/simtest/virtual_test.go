//go:build synctests

package simtest_test

import (
	"testing"

	"github.com/offsetlab/offsetlab/sim/simtest"
)

func TestVirtualTimeGivesTheSameVerdicts(t *testing.T) {
	for name, c := range verdictCases {
		t.Run(name, func(t *testing.T) { c.test(t, simtest.VirtualTime()) })
	}
}

func TestVirtualTimeAffordsLongWaits(t *testing.T) {
	for name, c := range patientCases {
		t.Run(name, func(t *testing.T) { c.test(t, simtest.VirtualTime()) })
	}
}

func BenchmarkSuiteInVirtualTime(b *testing.B) { benchmarkSuite(b, simtest.VirtualTime()) }
