package harness

import (
	"fmt"
	"strings"

	"github.com/offsetlab/offsetlab/sim/history"
)

// diagnose says why no id came out of the control run.
func (t *trial) diagnose() error {
	seen, setting := &t.seen, t.opts.Setting
	waited := fmt.Sprintf("within %v (%s)", t.opts.Startup, setting("startup"))
	var problem string
	switch {
	case seen.garbled:
		problem = "the consumer does not speak plain Kafka to the brokers; turn TLS off for this test"
	case seen.sasl:
		problem = "the consumer tries to log in to the brokers; turn SASL off for this test"
	case seen.exit != "" && !seen.connected:
		problem = fmt.Sprintf("the consumer exited at once (%s), without connecting to the brokers", seen.exit)
	case seen.exit != "":
		problem = fmt.Sprintf("the consumer exited (%s) before it had output a record; it must run until it is stopped", seen.exit)
	case !seen.connected:
		problem = fmt.Sprintf("the consumer never connected to the brokers %s; give its client %s", waited, setting("brokers"))
	case !seen.fetching && seen.strayFetch != "":
		problem = fmt.Sprintf("the consumer reads the topic %q, and the records are in %q; name its topic with %s",
			seen.strayFetch, t.opts.Topics[0], setting("topic"))
	case !seen.fetching:
		problem = fmt.Sprintf("the consumer connected, but never fetched from %q %s", t.opts.Topics[0], waited)
	default:
		problem = fmt.Sprintf("the consumer fetched its records, but no id came out within %v (if it is only slow, raise %s); %s",
			t.drain, setting("drain"), t.outputAdvice())
	}
	return &SetupError{Problem: problem, Log: t.log()}
}

// log is the tail of the stderr of the last instance that wrote any.
func (t *trial) log() (tail string) {
	for _, m := range t.members {
		if text := m.process.log(); text != "" {
			tail = text
		}
	}
	return tail
}

func (t *trial) outputAdvice() string {
	out, setting := &t.opts.Output, t.opts.Setting
	advice := "it must print a whole line with each record's id on stdout"
	switch {
	case t.seen.unmatched != "":
		return fmt.Sprintf("%s rules out lines such as %.120q", setting("output-match"), t.seen.unmatched)
	case out.Reported:
		advice = "it must report each record with " + setting("report")
	case out.ReadBack != nil:
		advice = "the read-back must list the id of each record that is stored"
	case out.Topic != "":
		advice = fmt.Sprintf("it must write each record's id to the topic %q, and commit any transaction", out.Topic)
	case out.File != "":
		advice = "it must append a whole line with each record's id to " + out.File
	case t.seen.logged != "":
		return fmt.Sprintf("ids show on its other stream, as in %.120q; choose that with %s", t.seen.logged, setting("output"))
	case out.Stderr:
		advice = strings.Replace(advice, "stdout", "stderr", 1)
	}
	if t.opts.Payload == nil {
		advice += "; if it cannot parse the records, set " + setting("payload")
	}
	return advice
}

// vet returns why a control run that has ended gives no ground for a verdict, or nil.
func (t *trial) vet() error {
	o, out := t.judge(), &t.opts.Output
	if o.Owed == o.Skipped+o.Lost+o.Stalled {
		return t.diagnose()
	}
	if out.isLines() && t.repeats() >= o.Owed {
		return &SetupError{Problem: "each id is in several lines of the consumer's output, so a line does not show that its record is done; " +
			"pick the one that does with " + t.opts.Setting("output-match")}
	}
	for _, topic := range t.opts.Topics {
		if !t.brokers.read[history.Partition{Topic: topic}] && len(t.opts.Topics) > 1 {
			return &SetupError{Problem: fmt.Sprintf("the consumer never fetched from the topic %q", topic), Log: t.log()}
		}
	}
	return nil
}

// repeats counts the outputs of a record after its first.
func (t *trial) repeats() int64 {
	var written int64
	for _, m := range t.members {
		written += m.written
	}
	return written - t.sink.held.Len()
}
