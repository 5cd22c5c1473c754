// Package spec describes a scenario: topics, traffic, settings, faults and
// what is expected. It reads and writes the YAML form, and runs nothing.
package spec

import "time"

// A Scenario is one story to tell to several consumers.
type Scenario struct {
	// Name is the built-in name, or the file's name without its extension.
	Name  string
	About string `spec:"about"`
	// Link points to the public report that the scenario reduces.
	Link string `spec:"link"`
	Seed int64  `spec:"seed"`
	// Topics maps each topic to its number of partitions.
	Topics  map[string]int `spec:"topics"`
	Traffic []Traffic      `spec:"traffic"`
	// Config applies to every consumer.
	Config Config `spec:"config"`
	// Consumers defaults to every consumer on offer.
	Consumers []Consumer `spec:"consumers"`
	Faults    []Fault    `spec:"faults"`
	// Expect is keyed by consumer name.
	Expect map[string]Expectation `spec:"expect"`
	// Limit is the hard cap on simulated time. Zero means DefaultLimit after
	// the last record or timed fault, plus each Down that is set.
	Limit time.Duration `spec:"limit,nonzero"`
	// Origin is the file that Errorf points into. It is nil for a Go literal.
	Origin *Origin `json:"-"`
}

// Defaults for what a scenario leaves out.
const (
	DefaultLimit      = 24 * time.Hour
	DefaultDown       = 10 * time.Second
	DefaultDelay      = 10 * time.Second
	DefaultRecordSize = 100
)

// Config holds settings by name, in the value syntax of Spark and Kafka. A
// YAML list becomes comma-separated text, and a mapping becomes JSON.
type Config map[string]string

// A Consumer picks a consumer by Name, or derives a new one from Like.
type Consumer struct {
	Name   string `spec:"name"`
	Like   string `spec:"like"`
	Config Config `spec:"config"`
}

// Traffic is a run of records sent to one topic.
type Traffic struct {
	Topic string `spec:"topic"`
	// Partition is nil for round-robin or, with Keys, for placement by key.
	Partition *int `spec:"partition"`
	Records   int  `spec:"records"`
	// At is nil for records that are in the log before the consumer starts.
	At *time.Duration `spec:"at"`
	// Over spreads the records: number i is sent at At + i*Over/Records.
	Over time.Duration `spec:"over"`
	// Size is the bytes in each value. Zero means DefaultRecordSize.
	Size int `spec:"size,nonzero"`
	// Keys is the number of distinct keys. Zero means no keys.
	Keys int `spec:"keys"`
	// Skew is the share of records, below 1, that go to the first key on top
	// of an even spread.
	Skew float64 `spec:"skew"`
	// Transaction makes all the records one transaction, ended after the last.
	Transaction Transaction `spec:"transaction"`
	// Poison is the number, from 0, of a record that no sink accepts.
	Poison *int `spec:"poison"`
}

// A Transaction is the way in which transactional traffic ends.
type Transaction string

// The ends of a transaction.
const (
	Commit Transaction = "commit"
	Abort  Transaction = "abort"
)

// An Expectation is what a scenario claims about one consumer's result.
type Expectation struct {
	// Counts is keyed by the names of the counts in a JSON result.
	Counts  map[string]Bound
	Verdict string
	// Findings is the exact set of finding kinds. Nil makes no claim.
	Findings []string
}

// A Bound is a comparison with a number, such as 0 or ">0".
type Bound struct {
	// Op is one of =, !=, <, <=, > and >=. Empty means =.
	Op string
	N  int64
}
