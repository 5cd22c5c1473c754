package spec

import (
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/offsetlab/offsetlab/internal/words"
)

func (v *validator) faults() {
	v.enter("faults", -1)
	if len(v.Faults) > MaxFaults {
		v.failf("", "%d faults are over the limit of %d; use fewer", len(v.Faults), MaxFaults)
		return
	}
	for i, f := range v.Faults {
		if f.Do == AddPartitions {
			v.growths = append(v.growths, i)
		}
	}
	for i := range v.Faults {
		v.enter("faults", i)
		v.fault(&v.Faults[i])
	}
	total := 0
	for topic := range v.Topics {
		total += v.partitions(topic, always)
	}
	v.enter("topics", -1)
	if total > MaxPartitions {
		v.failf("", "%d partitions in all are over the limit of %d; use fewer", total, MaxPartitions)
	}
}

func (v *validator) fault(f *Fault) {
	k, known := kindOf(f.Do)
	if !known {
		oneOf(v, "do", "fault", f.Do, Actions()...)
		v.failf("", "this fault does not say what to do; add do, as in {do: kill, at: 10s}")
		return
	}
	v.faultFields(f, k)
	v.trigger(f, k)
	oneOf(v, "target", "target", f.Target, TargetDriver, TargetExecutor)
	if f.Target == TargetExecutor && !k.takes("executor") {
		v.failf("target", "%s is for the driver alone; remove target, or kill the executor", f.Do)
	}
	if f.On != "" && !slices.Contains(k.on, f.On) {
		v.failf("on", "%s cannot be on %.60q; %s", f.Do, f.On, Suggest(string(f.On), texts(k.on)))
	}
	if f.Executor != 0 {
		v.number("executor", f.Executor, 1, MaxMembers)
		if f.Target != TargetExecutor {
			v.failf("executor", "executor picks an executor, and the target is the driver; add target: executor")
		}
	}
	v.time("down", f.Down)
	v.time("for", &f.For)
	v.time("by", &f.By)
	if f.Times != 0 {
		v.number("times", f.Times, 1, MaxTimes)
	}
	if f.Below < 0 {
		v.failf("below", "below cannot be negative; write the first offset to keep")
	}
	if f.Do == Scale {
		v.number("to", f.To, 1, MaxMembers)
	}
	if k.takes("topic") && (k.anyTopic == "" || f.Topic != "" || f.Partition != nil) {
		v.faultTopic(f)
	}
}

var triggerFields = []string{"do", "at", "before", "after", "during", "nth", "records"}

func (v *validator) faultFields(f *Fault, k kind) {
	value := reflect.ValueOf(f).Elem()
	missing := k.required != ""
	for _, field := range fieldsOf[value.Type()] {
		switch {
		case value.Field(field.index).IsZero():
		case field.name == k.required:
			missing = false
		case !k.takes(field.name) && !slices.Contains(triggerFields, field.name):
			v.failf(field.name, "%s means nothing for %s; besides a trigger, it takes %s", field.name, f.Do, strings.Join(k.fields, ", "))
		}
	}
	switch {
	case missing && k.required == "on":
		v.failf("", "%s needs on; %s", f.Do, Suggest("", texts(k.on)))
	case missing:
		v.failf("", "%s needs %s; add it, as in %[2]s: 4", f.Do, k.required)
	}
}

func (v *validator) trigger(f *Fault, k kind) {
	var given []string
	if f.At != nil {
		given = append(given, "at")
	}
	for i, step := range []Step{f.Before, f.After, f.During} {
		if step != "" {
			given = append(given, []string{"before", "after", "during"}[i])
			v.step(given[len(given)-1], step)
		}
	}
	switch {
	case len(given) > 1:
		v.failf(given[1], "this fault has two triggers, %s and %s; keep one", given[0], given[1])
	case len(given) == 0 && !k.lasting:
		v.failf("", "this fault does not say when; add a time or a step, as in at: 10s or after: output")
	case f.Nth != 0 && (len(given) == 0 || f.At != nil):
		v.failf("nth", "nth counts a step, and this fault names none; use before or after, or remove nth")
	case f.Nth < 0:
		v.number("nth", f.Nth, 1, math.MaxInt32)
	case f.Records != 0 && f.During == "":
		v.failf("records", "records counts into the output of a batch; use during: output, or remove records")
	}
	v.number("records", f.Records, 0, MaxRecords)
	v.time("at", f.At)
}

func (v *validator) step(field string, step Step) {
	switch {
	case field == "during" && step != StepOutput:
		v.failf(field, "during takes only output; use before or after for any other step")
	case step == PointPrefix:
		v.failf(field, "this point has no name; write it like %ssaved", PointPrefix)
	case !strings.HasPrefix(string(step), PointPrefix) && !slices.Contains(Steps(), step):
		if d, err := ParseDuration(string(step)); err == nil {
			v.failf(field, "%s takes a step, not a time; write at: %s", field, FormatDuration(d))
		}
		oneOf(v, field, "step", step, append(Steps(), PointPrefix+"NAME")...)
	}
}

func (v *validator) faultTopic(f *Fault) {
	topic := v.TopicOf(*f)
	v.topic(topic)
	// Two faults with times are ordered by them, and any others as they are listed.
	earlier := func(i int, growth Fault) bool {
		if growth.At != nil && f.At != nil && *growth.At != *f.At {
			return *growth.At < *f.At
		}
		return i < v.index
	}
	v.partition(topic, f.Partition, earlier)
	if f.Do == AddPartitions {
		if n := v.partitions(topic, earlier); f.To <= n {
			v.failf("to", "%s already has %s, and a topic can only grow; write the new total, at least %d", topic, words.Count(n, "partition"), n+1)
		}
		v.number("to", f.To, 1, MaxPartitions)
	}
}
