package traffic

import (
	"cmp"
	"fmt"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strconv"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/internal/wire"
	"github.com/offsetlab/offsetlab/sim/spec"
)

// BeforeStart is when traffic without a time is due.
const BeforeStart time.Duration = -1

// A source is one entry of the scenario's traffic. The time, key and partition
// of a record follow from its number, so nothing is kept for each record.
type source struct {
	spec.Traffic
	topic *Topic
	order int // in the scenario, which breaks ties
	seed  uint64

	sent      int
	due       time.Duration // of record number sent
	notBefore time.Duration // when its partition was added
	ahead     []int         // by partition: no unsent record below this number goes there

	keyed       *kgo.Record
	partitioner kgo.TopicPartitioner
	producer    *wire.Producer // while its transaction is open
}

func newSource(t spec.Traffic, order int, seed int64, topics Topics) (*source, error) {
	topic, err := topics.Named(t.Topic)
	if err != nil {
		return nil, err
	}
	if p := t.Partition; p != nil && (*p < 0 || *p >= cap(topic.Logs)) {
		return nil, fmt.Errorf("topic %q never has a partition %d", topic.Name, *p)
	}
	t.Size = max(cmp.Or(t.Size, spec.DefaultRecordSize), history.TokenSize+1)
	s := &source{Traffic: t, topic: topic, order: order, seed: uint64(seed), notBefore: BeforeStart}
	if t.Keys > 0 {
		s.keyed, s.partitioner = new(kgo.Record), kgo.StickyKeyPartitioner(nil).ForTopic(topic.Name)
	}
	return s, nil
}

// held reports whether the source waits for its partition to be added.
func (s *source) held() bool { return s.Partition != nil && *s.Partition >= len(s.topic.Logs) }

func (s *source) timeOf(i int) time.Duration {
	if s.At == nil {
		return s.notBefore
	}
	hi, lo := bits.Mul64(uint64(i), uint64(max(s.Over, 0)))
	elapsed, _ := bits.Div64(hi, lo, uint64(s.Records))
	return max(*s.At+time.Duration(elapsed), s.notBefore)
}

func (s *source) end() time.Duration { return s.timeOf(s.Records - 1) }

// place returns the partition and key of record i. The key lasts until the next call.
func (s *source) place(i int) (partition int, key []byte) {
	switch {
	case s.Keys > 0:
		return s.placeKey(s.keyOf(i))
	case s.Partition != nil:
		return *s.Partition, nil
	}
	return i % len(s.topic.Logs), nil
}

func (s *source) placeKey(number int64) (partition int, key []byte) {
	s.keyed.Key = strconv.AppendInt(append(s.keyed.Key[:0], "key-"...), number, 10)
	if s.Partition != nil {
		return *s.Partition, s.keyed.Key
	}
	return s.partitioner.Partition(s.keyed, len(s.topic.Logs)), s.keyed.Key
}

func (s *source) keyOf(i int) int64 {
	const golden = 0x9e3779b97f4a7c15 // spreads neighbouring numbers over the generator's states
	var random rand.PCG
	random.Seed((s.seed+uint64(s.order)<<32)*golden, uint64(i+1)*golden)
	if float64(random.Uint64()>>11)/(1<<53) < s.Skew {
		return 0
	}
	return int64(random.Uint64() % uint64(s.Keys))
}

// nextFor returns when the source next writes a record or a marker to l.
func (s *source) nextFor(l *Log) (time.Duration, bool) {
	if s.topic.Name != l.Topic {
		return 0, false
	}
	if s.Partition != nil {
		return s.due, *s.Partition == int(l.Index)
	}
	if i := s.nextRecord(int(l.Index)); i < s.Records {
		return s.timeOf(i), true
	}
	return s.end(), l.shareOf(s) >= 0
}

// nextRecord returns the number of the next record that round-robin or its key
// sends to partition. There is none if that is Records or more.
func (s *source) nextRecord(partition int) int {
	n := len(s.topic.Logs)
	if s.Keys == 0 {
		return s.sent + (partition-s.sent%n+n)%n
	}
	if len(s.ahead) != n {
		s.ahead = make([]int, n)
		if s.Keys < s.Records { // spare the search where no key goes
			s.ahead = slices.Repeat([]int{s.Records}, n)
			for key := range int64(s.Keys) {
				reached, _ := s.placeKey(key)
				s.ahead[reached] = 0
			}
		}
	}
	i := max(s.ahead[partition], s.sent)
	for ; i < s.Records; i++ {
		if reached, _ := s.place(i); reached == partition {
			break
		}
	}
	s.ahead[partition] = i
	return i
}

// A queue is a heap of the sources that have records left, the next one first.
type queue []*source

func (q queue) Len() int      { return len(q) }
func (q queue) Swap(i, j int) { q[i], q[j] = q[j], q[i] }
func (q *queue) Push(s any)   { *q = append(*q, s.(*source)) }

func (q queue) Less(i, j int) bool {
	return q[i].due < q[j].due || q[i].due == q[j].due && q[i].order < q[j].order
}

func (q *queue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}
