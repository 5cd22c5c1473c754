package spec

import (
	"maps"
	"slices"
	"strconv"
)

// TopicNames lists the topics in order.
func (s *Scenario) TopicNames() []string { return slices.Sorted(maps.Keys(s.Topics)) }

// TopicOf gives the topic that f names or, if it names none, the scenario's
// only topic. With several topics and none named, it is empty.
func (s *Scenario) TopicOf(f Fault) string {
	if f.Topic == "" && len(s.Topics) == 1 {
		for name := range s.Topics {
			return name
		}
	}
	return f.Topic
}

// Clone returns a copy that shares nothing changeable with s.
func (s *Scenario) Clone() *Scenario {
	c := *s
	c.Topics, c.Config, c.Expect = maps.Clone(s.Topics), maps.Clone(s.Config), maps.Clone(s.Expect)
	c.Traffic, c.Consumers, c.Faults = slices.Clone(s.Traffic), slices.Clone(s.Consumers), slices.Clone(s.Faults)
	for i := range c.Traffic {
		t := &c.Traffic[i]
		t.Partition, t.At, t.Poison = clonePointer(t.Partition), clonePointer(t.At), clonePointer(t.Poison)
	}
	for i := range c.Consumers {
		c.Consumers[i].Config = maps.Clone(c.Consumers[i].Config)
	}
	for i := range c.Faults {
		f := &c.Faults[i]
		f.At, f.Down, f.Partition = clonePointer(f.At), clonePointer(f.Down), clonePointer(f.Partition)
	}
	for name, e := range c.Expect {
		e.Counts, e.Findings = maps.Clone(e.Counts), slices.Clone(e.Findings)
		c.Expect[name] = e
	}
	return &c
}

func clonePointer[T any](p *T) *T {
	if p == nil {
		return nil
	}
	return new(*p)
}

// Holds reports whether n is within the bound.
func (b Bound) Holds(n int64) bool {
	switch b.Op {
	case "", "=":
		return n == b.N
	case "!=":
		return n != b.N
	case "<":
		return n < b.N
	case "<=":
		return n <= b.N
	case ">":
		return n > b.N
	case ">=":
		return n >= b.N
	}
	return false
}

// String gives the bound as a file has it, such as 0 or >0.
func (b Bound) String() string {
	if b.Op == "=" {
		b.Op = ""
	}
	return b.Op + strconv.FormatInt(b.N, 10)
}
