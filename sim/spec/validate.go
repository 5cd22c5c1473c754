package spec

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"
)

// Validate returns an *Error for the first mistake in the scenario. The names
// of consumers and settings are checked later, against the consumers on offer.
func (s *Scenario) Validate() error {
	v := validator{Scenario: s}
	v.topics()
	v.faults()
	v.traffic()
	v.consumers()
	v.expectations()
	v.enter("", -1)
	v.time("limit", &s.Limit)
	return v.err
}

// A validator keeps the first mistake that it meets.
type validator struct {
	*Scenario
	err error
	// section and index say which entry is being checked.
	section string
	index   int
	// growths index the add-partitions faults.
	growths []int
}

func (v *validator) enter(section string, index int) { v.section, v.index = section, index }

// failf blames a field of the current entry or, with none, the entry.
func (v *validator) failf(field, format string, args ...any) {
	if v.err != nil {
		return
	}
	path := v.section
	if v.index >= 0 {
		path = fmt.Sprintf("%s/%d", path, v.index)
	}
	v.err = v.Errorf(strings.Trim(path+"/"+field, "/"), format, args...)
}

func (v *validator) number(field string, n, least, most int) {
	if n < least || n > most {
		v.failf(field, "%s cannot be %d; write a number from %d to %d", field, n, least, most)
	}
}

func (v *validator) time(field string, d *time.Duration) {
	switch {
	case d == nil:
	case *d < 0:
		v.failf(field, "%s cannot be negative; write 0s or more", field)
	case *d > MaxTime:
		v.failf(field, "%s is beyond the limit of %d days of simulated time; shorten it", field, MaxTime/(24*time.Hour))
	}
}

// oneOf checks an enum value, which may be unset.
func oneOf[T ~string](v *validator, field, what string, value T, options ...T) {
	if value != "" && !slices.Contains(options, value) {
		v.failf(field, "unknown %s %.60q; %s", what, value, suggestWord(string(value), texts(options)))
	}
}

var topicName = regexp.MustCompile(`^[A-Za-z0-9._-]+$`)

func (v *validator) topics() {
	v.enter("topics", -1)
	switch n := len(v.Topics); {
	case n == 0:
		v.failf("", "the scenario has no topics; add %s", exampleTopics)
	case n > MaxTopics:
		v.failf("", "%d topics are over the limit of %d; use fewer", n, MaxTopics)
	}
	colliding := map[string]string{}
	for _, name := range v.TopicNames() {
		flat := strings.ReplaceAll(name, ".", "_")
		switch n := v.Topics[name]; {
		case !topicName.MatchString(name) || len(name) > 249 || name == "." || name == "..":
			v.failf(name, "Kafka does not allow the topic name %.60q; use up to 249 ASCII letters, digits, '.', '_' and '-'", name)
		case name == "__consumer_offsets" || name == "__transaction_state":
			v.failf(name, "%s is one of Kafka's own topics; choose another name", name)
		case colliding[flat] != "":
			v.failf(name, "Kafka does not allow both %s and %s, which differ only in '.' and '_'; rename one", colliding[flat], name)
		case n < 1 || n > MaxPartitions:
			v.failf(name, "%s cannot have %d partitions; write a number from 1 to %d", name, n, MaxPartitions)
		}
		colliding[flat] = name
	}
}

func (v *validator) topic(name string) {
	if _, ok := v.Topics[name]; ok || v.err != nil {
		return
	}
	if name == "" {
		v.failf("topic", "the topic is missing; %s", Suggest("", v.TopicNames()))
	}
	v.failf("topic", "%.60q is not in topics; %s", name, Suggest(name, v.TopicNames()))
}

// partitions is the size of a topic after the add-partitions faults that
// count as earlier.
func (v *validator) partitions(topic string, earlier func(index int, growth Fault) bool) int {
	n := v.Topics[topic]
	for _, i := range v.growths {
		if f := v.Faults[i]; v.TopicOf(f) == topic && earlier(i, f) {
			n = max(n, f.To)
		}
	}
	return n
}

func always(int, Fault) bool { return true }

func (v *validator) partition(topic string, partition *int, earlier func(int, Fault) bool) {
	if partition == nil {
		return
	}
	switch p, n := *partition, v.partitions(topic, earlier); {
	case p >= 0 && p < n:
	case p >= 0 && p < v.partitions(topic, always):
		v.failf("partition", "%s may not have partition %d yet; give add-partitions an at that is earlier than this one", topic, p)
	default:
		v.failf("partition", "%s has no partition %d; write a number from 0 to %d", topic, p, n-1)
	}
}

func (v *validator) traffic() {
	v.enter("traffic", -1)
	if len(v.Traffic) == 0 {
		v.failf("", "the scenario has no traffic; add %s", exampleTraffic)
	}
	var records, bytes int64
	for i, t := range v.Traffic {
		v.enter("traffic", i)
		v.topic(t.Topic)
		v.run(t)
		v.partition(t.Topic, t.Partition, func(_ int, growth Fault) bool {
			return growth.At != nil && t.At != nil && *growth.At < *t.At
		})
		records += int64(t.Records)
		bytes += int64(t.Records) * int64(cmp.Or(t.Size, DefaultRecordSize))
		switch {
		case records > MaxRecords:
			v.failf("records", "the traffic has %d records, over the limit of %d; send fewer", records, MaxRecords)
		case bytes > MaxBytes:
			v.failf("records", "the traffic has %d bytes, over the limit of %d GB; send fewer or smaller records", bytes, MaxBytes/1e9)
		}
	}
}

func (v *validator) run(t Traffic) {
	if t.Records == 0 {
		v.failf("records", "this traffic has no records; give a number, as in records: 300")
	}
	v.number("records", t.Records, 1, MaxRecords)
	v.number("size", cmp.Or(t.Size, DefaultRecordSize), MinRecordSize, MaxRecordSize)
	v.number("keys", t.Keys, 0, MaxRecords)
	if t.Poison != nil {
		v.number("poison", *t.Poison, 0, t.Records-1)
	}
	v.time("at", t.At)
	v.time("over", &t.Over)
	oneOf(v, "transaction", "end of a transaction", t.Transaction, Commit, Abort)
	switch {
	case t.At != nil:
		v.time("over", new(*t.At+t.Over))
	case t.Over != 0:
		v.failf("over", "over needs at, without which the records are in the log before the consumer starts; add at: 0s")
	}
	switch {
	case !(t.Skew >= 0 && t.Skew < 1):
		v.failf("skew", "skew cannot be %v; write a share from 0 to below 1, such as 0.8", t.Skew)
	case t.Skew > 0 && t.Keys == 0:
		v.failf("skew", "skew favours the first key, and this traffic has no keys; add keys: 10")
	}
}

func (v *validator) consumers() {
	v.enter("consumers", -1)
	if len(v.Consumers) > MaxConsumers {
		v.failf("", "%d consumers are over the limit of %d; use fewer", len(v.Consumers), MaxConsumers)
		return
	}
	for i, c := range v.Consumers {
		v.enter("consumers", i)
		switch {
		case strings.TrimSpace(c.Name) == "":
			v.failf("name", "this consumer has no name; write it like {name: mine, like: direct-auto}")
		case strings.ContainsFunc(c.Name, unicode.IsControl):
			v.failf("name", "the name %.60q holds a control character; remove it", c.Name)
		case slices.ContainsFunc(v.Consumers[:i], func(other Consumer) bool { return other.Name == c.Name }):
			v.failf("name", "the consumer %q is listed twice; name the second, as in {name: other, like: %s}", c.Name, cmp.Or(c.Like, c.Name))
		}
	}
}

var operators = []string{"=", "!=", "<", "<=", ">", ">="}

func (v *validator) expectations() {
	for _, consumer := range slices.Sorted(maps.Keys(v.Expect)) {
		v.enter("expect/"+consumer, -1)
		e := v.Expect[consumer]
		oneOf(v, "verdict", "verdict", e.Verdict, VerdictNames()...)
		for _, name := range slices.Sorted(maps.Keys(e.Counts)) {
			b := e.Counts[name]
			oneOf(v, name, "count", cmp.Or(name, " "), CountNames()...)
			oneOf(v, name, "comparison", b.Op, operators...)
			if b.N < 0 {
				v.failf(name, "%s is never negative; write 0 or more", name)
			}
		}
		for i, kind := range e.Findings {
			oneOf(v, fmt.Sprint("findings/", i), "finding", cmp.Or(kind, " "), FindingNames()...)
		}
	}
}
