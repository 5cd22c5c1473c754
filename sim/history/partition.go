package history

import (
	"cmp"
	"slices"
	"strconv"
)

// A Partition is one partition of one topic.
type Partition struct {
	Topic string `json:"topic"`
	Index int32  `json:"partition"`
}

func (p Partition) String() string { return p.Topic + "/" + strconv.Itoa(int(p.Index)) }

// Compare orders partitions by topic, then index.
func (p Partition) Compare(q Partition) int {
	return cmp.Or(cmp.Compare(p.Topic, q.Topic), cmp.Compare(p.Index, q.Index))
}

// A Position is the offset of the next record to read from a partition.
type Position struct {
	Partition
	Offset int64 `json:"offset"`
}

// SortPositions orders positions by partition.
func SortPositions(positions []Position) {
	slices.SortFunc(positions, func(a, b Position) int { return a.Compare(b.Partition) })
}

// A Range is the offsets [From, Until) of a partition.
type Range struct {
	Partition
	From  int64 `json:"from"`
	Until int64 `json:"until"`
}

// Len is the number of offsets in the range.
func (r Range) Len() int64 { return r.Until - r.From }
