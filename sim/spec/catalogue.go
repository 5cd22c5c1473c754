package spec

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/offsetlab/offsetlab/internal/words"
)

// A kind describes one action. Reading, checking, wording and the JSON Schema
// all follow this table.
type kind struct {
	do Action
	// fields are those that it takes besides a trigger; required is among them.
	fields   []string
	required string
	// on lists the values of the on field.
	on []Part
	// lasting faults need no trigger, and strike once unless told otherwise.
	lasting bool
	// words may hold {target}, {on}, {topic}, {below} and {to}.
	words string
	// anyTopic replaces words when no topic is named. Without it, the fault
	// needs a topic in a scenario that has several.
	anyTopic string
}

var parts = []Part{OnSink, OnWAL, OnCheckpoint, OnStore, OnCommit, OnFetch}

var kinds = []kind{
	{do: Kill, fields: []string{"target", "executor", "down"}, words: "kill {target}"},
	{do: Stop, fields: []string{"target", "down"}, words: "stop {target}"},
	{do: PowerLoss, fields: []string{"down"}, words: "cut the power"},
	{do: Fail, fields: []string{"on", "for", "times"}, required: "on", on: parts, lasting: true, words: "fail {on}"},
	{do: Slow, fields: []string{"on", "by", "for", "times"}, required: "on", on: parts, lasting: true, words: "slow {on}"},
	{do: LoseReply, fields: []string{"on", "for", "times"}, required: "on", on: parts, lasting: true, words: "lose the reply from {on}"},
	{do: Pause, fields: []string{"target", "executor", "for"}, words: "pause {target}"},
	{do: Scale, fields: []string{"to"}, required: "to", words: "scale the group to {to}"},
	{do: DropCheckpoint, fields: []string{"on", "down"}, on: []Part{OnCheckpoint}, words: "drop the checkpoint"},
	{do: Corrupt, fields: []string{"on"}, required: "on", on: []Part{OnWAL, OnCheckpoint}, words: "corrupt {on}"},
	{do: BrokerDown, fields: []string{"topic", "partition", "for"}, words: "take down the leader of {topic}", anyTopic: "take a broker down"},
	{do: MoveLeader, fields: []string{"topic", "partition", "for"}, words: "move the leader of {topic}", anyTopic: "move the partition leaders"},
	{do: MoveCoordinator, fields: []string{"for"}, words: "move the group coordinator"},
	{do: CutNetwork, fields: []string{"for"}, words: "cut the network"},
	{do: DeleteRecords, fields: []string{"topic", "partition", "below"}, required: "below", words: "delete the records of {topic} below offset {below}"},
	{do: AddPartitions, fields: []string{"topic", "to"}, required: "to", words: "grow {topic} to {to} partitions"},
	{do: Compact, fields: []string{"topic"}, words: "compact {topic}"},
	{do: RecreateTopic, fields: []string{"topic"}, words: "delete and recreate {topic}"},
	{do: ExpireOffsets, fields: []string{"topic"}, words: "expire the committed offsets of {topic}"},
}

func kindOf(do Action) (kind, bool) {
	i := slices.IndexFunc(kinds, func(k kind) bool { return k.do == do })
	if i < 0 {
		return kind{words: string(do)}, false
	}
	return kinds[i], true
}

// Actions lists the fault catalogue.
func Actions() []Action {
	actions := make([]Action, len(kinds))
	for i, k := range kinds {
		actions[i] = k.do
	}
	return actions
}

// Syntax gives the fields that the action takes in a file besides do and a
// trigger, the one that it needs, if any, and the values of on.
func (a Action) Syntax() (fields []string, required string, on []Part) {
	k, _ := kindOf(a)
	return slices.Clone(k.fields), k.required, slices.Clone(k.on)
}

// Steps lists the steps that can trigger a fault, besides named points.
func Steps() []Step {
	return []Step{StepFetch, StepWAL, StepBlock, StepPlan, StepOutput, StepCheckpoint, StepCommit, StepJoin, StepEarlyCommit, AnyStep}
}

func (k kind) takes(field string) bool { return slices.Contains(k.fields, field) }

var partWords = map[Part]string{
	OnSink: "the sink", OnWAL: "the WAL", OnCheckpoint: "the checkpoint",
	OnStore: "the offset store", OnCommit: "the commit", OnFetch: "the fetch",
}

// String tells the fault in words, such as "kill the driver after output 3, down 10s".
func (f Fault) String() string {
	k, _ := kindOf(f.Do)
	if f.Topic == "" && f.Partition == nil {
		k.words = cmp.Or(k.anyTopic, k.words)
	}
	text := strings.NewReplacer(
		"{target}", f.targetWords(), "{on}", partWords[f.On], "{topic}", f.topicWords(),
		"{below}", fmt.Sprint(f.Below), "{to}", fmt.Sprint(f.To),
	).Replace(k.words)
	if f.By > 0 {
		text += " by " + FormatDuration(f.By)
	}
	text += " " + f.triggerWords()
	if f.Times > 0 {
		text += ", " + words.Count(f.Times, "time")
	}
	if f.For > 0 {
		text += ", for " + FormatDuration(f.For)
	}
	if k.takes("down") {
		text += ", down " + FormatDuration(f.Downtime())
	}
	return text
}

func (f Fault) targetWords() string {
	switch {
	case f.Target != TargetExecutor:
		return "the driver"
	case f.Executor > 0:
		return fmt.Sprintf("executor %d", f.Executor)
	}
	return "an executor"
}

func (f Fault) topicWords() string {
	switch {
	case f.Partition == nil:
		return cmp.Or(f.Topic, "the topic")
	case f.Topic == "":
		return fmt.Sprintf("partition %d", *f.Partition)
	}
	return fmt.Sprintf("%s/%d", f.Topic, *f.Partition)
}

func (f Fault) triggerWords() string {
	nth := f.Occurrence()
	switch {
	case f.At != nil:
		return "at " + FormatDuration(*f.At)
	case f.Before != "":
		return fmt.Sprintf("before %s %d", f.Before, nth)
	case f.After != "":
		return fmt.Sprintf("after %s %d", f.After, nth)
	case f.During != "":
		return fmt.Sprintf("after %s of %s %d", words.Count(f.Records, "record"), f.During, nth)
	}
	return "from the start"
}
