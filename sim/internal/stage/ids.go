package stage

import (
	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/world"
)

// appendIDs adds the id in each record's value, or history.Unreadable.
func appendIDs(ids []history.Span, records []world.Record) []history.Span {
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

// untilPoison counts the records before the first poisoned one.
func untilPoison(records []world.Record) int {
	for i := range records {
		if value := records[i].Value; len(value) > history.TokenSize && value[history.TokenSize] == history.PoisonMark {
			return i
		}
	}
	return len(records)
}
