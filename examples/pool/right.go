package pool

import "github.com/twmb/franz-go/pkg/kgo"

// MarkWhenAllEnd marks a poll's records once every one of them is written.
func MarkWhenAllEnd(p *Pool, records []*kgo.Record) error {
	results := make(chan error, len(records))
	for _, record := range records {
		p.jobs <- job{record, func(err error) { results <- err }}
	}
	for range records {
		if err := <-results; err != nil {
			return err
		}
	}
	p.client.MarkCommitRecords(records...)
	return nil
}
