// Wrong is the order service that commits each order as it is stored.
package main

import (
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/offsetlab/offsetlab/examples/service"
)

func main() { service.Main(asStored{}) }

type asStored struct{}

func (asStored) Begin(*kgo.Record) {}

// WRONG: this record's commit covers an earlier one that a slower worker still holds.
// A local database is so fast that only a held write shows it: hence --sink-proxy.
func (asStored) End(record *kgo.Record) *kgo.Record { return record }
