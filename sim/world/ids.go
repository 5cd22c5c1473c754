package world

import "github.com/offsetlab/offsetlab/sim/history"

// AppendIDs adds the id in each record's value, or history.Unreadable.
func AppendIDs(ids []history.Span, records []Record) []history.Span {
	var ok bool
	for i := range records {
		if ok && history.TokenFollows(records[i-1].Value, records[i].Value) {
			ids[len(ids)-1].Until++
			continue
		}
		var id history.ID
		if id, ok = history.ParseToken(records[i].Value); !ok {
			id = history.Unreadable
		}
		ids = history.AppendID(ids, id)
	}
	return ids
}
