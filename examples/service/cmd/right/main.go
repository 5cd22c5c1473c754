// Right is the order service that commits only what is stored.
package main

import (
	"sync"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/offsetlab/offsetlab/examples/service"
)

func main() {
	service.Main(&inOrder{open: map[int32][]*kgo.Record{}, stored: map[*kgo.Record]bool{}})
}

// inOrder commits a record when all before it in its partition are stored too.
type inOrder struct {
	mu     sync.Mutex
	open   map[int32][]*kgo.Record
	stored map[*kgo.Record]bool
}

func (o *inOrder) Begin(record *kgo.Record) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.open[record.Partition] = append(o.open[record.Partition], record)
}

func (o *inOrder) End(record *kgo.Record) (done *kgo.Record) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.stored[record] = true
	open := o.open[record.Partition]
	for len(open) > 0 && o.stored[open[0]] {
		done, open = open[0], open[1:]
		delete(o.stored, done)
	}
	o.open[record.Partition] = open
	return done
}
