package simtest_test

import (
	"context"
	"slices"
	"sync"
	"testing"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/offsetlab/offsetlab/sim/check"
	"github.com/offsetlab/offsetlab/sim/explore"
	"github.com/offsetlab/offsetlab/sim/simtest"
)

type verdictCase struct {
	promise  simtest.Promise
	consumer simtest.Consumer
	// cause is empty for a consumer that keeps its promise.
	cause   string
	options []simtest.Option
}

func only(trial string) []simtest.Option { return []simtest.Option{simtest.Only(trial)} }

var toCopies = []simtest.Option{simtest.OutputTopic("copies")}

var modernGroup = kgo.WithContext(context.WithValue(context.Background(), "opt_in_kafka_next_gen_balancer_beta", true)) //nolint:staticcheck,revive // franz-go's own key

var verdictCases = map[string]verdictCase{
	"output then commit":         {simtest.AtLeastOnce, outputThenCommit(), "", nil},
	"output then commit KIP-848": {simtest.AtLeastOnce, outputThenCommit(modernGroup), "", nil},
	"commit then output":         {simtest.AtLeastOnce, commitThenOutput(true), check.CommitBeforeOutput, nil},
	"at most once":               {simtest.AtMostOnce, commitThenOutput(true), "", nil},
	"commit error ignored":       {simtest.AtMostOnce, commitThenOutput(false), check.ResetToEarliest, nil},
	"auto-commit":                {simtest.AtLeastOnce, autoCommit(), "", nil},
	"greedy auto-commit":         {simtest.AtLeastOnce, autoCommit(kgo.GreedyAutoCommit()), check.CommitBeforeOutput, nil},
	"pool that waits":            {simtest.AtLeastOnce, pool(whenAllEnd), "", nil},
	"pool commits on enqueue":    {simtest.AtLeastOnce, pool(onEnqueue), check.CommitBeforeOutput, nil},
	"fast worker passes slow":    {simtest.AtLeastOnce, pool(asEachEnds), check.CommitBeforeOutput, nil},
	"sink error declared":        {simtest.AtLeastOnce, onSinkError(true), "", nil},
	"sink error swallowed":       {simtest.AtLeastOnce, onSinkError(false), check.CommitWithoutOutput, nil},
	"offset":                     {simtest.ExactlyOnce, commitPlus(0), check.PositionOneShort, nil},
	"offset plus two":            {simtest.AtLeastOnce, commitPlus(2), check.CommitBeforeOutput, nil},
	"latest pinned":              {simtest.AtLeastOnce, fromLatest(true), "", nil},
	"latest":                     {simtest.AtLeastOnce, fromLatest(false), check.ResetToLatest, nil},
	"commit on close":            {simtest.AtLeastOnce, commitOnClose, check.CommitBeforeOutput, nil},
	"commit on revoke":           {simtest.AtLeastOnce, commitOnRevoke, check.CommitBeforeOutput, nil},
	"batcher":                    {simtest.AtLeastOnce, batcher(false), "", nil},
	"batcher drops":              {simtest.AtLeastOnce, batcher(true), check.CommitWithoutOutput, nil},
	"durable dedup":              {simtest.ExactlyOnce, dedup(true, readCommitted), "", nil},
	"dedup in memory":            {simtest.ExactlyOnce, dedup(false, readCommitted), check.OutputBeforeCommit, nil},
	"reads aborted":              {simtest.ExactlyOnce, dedup(true), check.AbortedOutput, nil},
	"upsert":                     {simtest.ExactlyOnce, outputThenCommit(readCommitted), "", []simtest.Option{simtest.Upsert()}},
	"own offsets":                {simtest.ExactlyOnce, ownOffsets(true), "", nil},
	"own offsets first":          {simtest.AtLeastOnce, ownOffsets(false), check.ResumedPast, nil},
	"transactions":               {simtest.ExactlyOnce, transactional, "", toCopies},
	"highest offset":             {simtest.AtLeastOnce, highestOffset, check.CommitBeforeOutput, only("uneven-partitions")},
	"cuts large polls":           {simtest.AtLeastOnce, cutsLargePolls, check.CommitBeforeOutput, only("backlog")},
	"commits by count":           {simtest.AtLeastOnce, commitsByCount, check.CommitBeforeOutput, only("backlog")},
	"gives up":                   {simtest.AtLeastOnce, givesUp, check.CommitWithoutOutput, only("sink-outage")},
	"drops a poll on an error":   {simtest.AtLeastOnce, dropsPollOnError, check.CommitWithoutOutput, only("fail-fetch")},
	"no transactions":            {simtest.ExactlyOnce, copier, check.OutputBeforeCommit, toCopies},
}

// sideBySide runs subtests at once, since they mostly wait: more of them than -parallel allows.
func sideBySide[Case any](t *testing.T, cases map[string]Case, test func(*testing.T, Case)) {
	var all sync.WaitGroup
	room := make(chan struct{}, 14)
	for name, c := range cases {
		all.Go(func() {
			room <- struct{}{}
			defer func() { <-room }()
			t.Run(name, func(t *testing.T) { test(t, c) })
		})
	}
	all.Wait()
}

func (c verdictCase) test(t *testing.T, more ...simtest.Option) *simtest.Result {
	t.Helper()
	r, err := simtest.Run(t, c.promise, c.consumer, slices.Concat(c.options, more)...)
	if err != nil {
		t.Fatal(err)
	}
	caught := slices.ContainsFunc(r.Breaches(), func(e explore.Counterexample) bool { return e.Mechanism == c.cause })
	if c.cause == "" && !r.Kept() || c.cause != "" && (!caught || r.Kept()) {
		t.Errorf("want the cause %q, got:\n%s", c.cause, r.Report(nil))
	} else {
		t.Log(r.Headline())
	}
	isAhead := func(f check.Finding) bool { return f.Kind == check.Ahead }
	if c.cause == "" && c.promise == simtest.ExactlyOnce && slices.ContainsFunc(r.Findings, isAhead) {
		t.Errorf("a sound consumer is said to commit ahead of its output:\n%s", r.Report(nil))
	}
	return r
}

func TestStandardSuite(t *testing.T) {
	t.Parallel()
	sideBySide(t, verdictCases, func(t *testing.T, c verdictCase) { c.test(t) })
}
