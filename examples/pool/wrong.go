package pool

import "github.com/twmb/franz-go/pkg/kgo"

// MarkOnEnqueue does not wait for the workers.
func MarkOnEnqueue(p *Pool, records []*kgo.Record) error {
	for _, record := range records {
		p.jobs <- job{record, func(error) {}}
	}
	// WRONG: the records are only in memory. Run drains the queue when it is
	// cancelled, so a test that cancels a context passes. A crash drains nothing.
	p.client.MarkCommitRecords(records...)
	return nil
}

// MarkAsEachEnds lets each worker mark the record that it has written.
func MarkAsEachEnds(p *Pool, records []*kgo.Record) error {
	for _, record := range records {
		p.jobs <- job{record, func(err error) {
			if err == nil {
				// WRONG: a commit is a position, not a receipt for one record. A
				// fast worker's mark covers the earlier record that a slow one holds.
				p.client.MarkCommitRecords(record)
			}
		}}
	}
	return nil
}
