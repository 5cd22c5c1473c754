package stage

import (
	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/world"
)

// untilPoison counts the records before the first poisoned one.
func untilPoison(records []world.Record) int {
	for i := range records {
		if value := records[i].Value; len(value) > history.TokenSize && value[history.TokenSize] == history.PoisonMark {
			return i
		}
	}
	return len(records)
}
