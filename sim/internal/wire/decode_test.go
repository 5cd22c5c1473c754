package wire

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/twmb/franz-go/pkg/kmsg"
	"pgregory.net/rapid"

	"github.com/offsetlab/offsetlab/sim/world"
)

func drawLog(t *rapid.T) (data []byte, end int64) {
	field := rapid.Custom(func(t *rapid.T) []byte {
		if size := rapid.SampledFrom([]int{-1, 0, 1, 63, 64, 100, 9000}).Draw(t, "size"); size >= 0 {
			return append(make([]byte, size), rapid.SliceOfN(rapid.Byte(), 0, 2).Draw(t, "tail")...)
		}
		return nil
	})
	var batches Batches
	for i := range rapid.IntRange(1, 20).Draw(t, "records") {
		r := Record{Key: field.Draw(t, "key"), Value: field.Draw(t, "value"), UnixMilli: int64(i * i * i * i)}
		if i%3 == 0 {
			r.Headers = []kmsg.Header{{Key: "h", Value: r.Key}}
		}
		batches.Add(&r, nil, 0)
	}
	entries, _ := batches.Take(nil, 0)
	return number(entries)
}

// number joins batches with their offsets filled in, as a broker would, and returns the log's end.
func number(entries []kmsg.ProduceRequestTopicPartition) (data []byte, end int64) {
	for _, e := range entries {
		binary.BigEndian.PutUint64(e.Records, uint64(end))
		data, end = append(data, e.Records...), end+int64(binary.BigEndian.Uint32(e.Records[countAt:]))
	}
	return data, end
}

func TestDecodeAgreesWithKgo(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		data, end := drawLog(t)
		data = data[:len(data)-rapid.IntRange(0, len(data)-1).Draw(t, "cut")]
		from := rapid.Int64Range(0, end).Draw(t, "from")
		got, want := world.Fetched{Next: from}, world.Fetched{Next: from}
		if !decodePlain(&got, data) {
			t.Fatal("plain batches were not taken for such")
		}
		if err := decodeAny(&want, &kmsg.FetchResponseTopicPartition{RecordBatches: data}, 0); err != nil {
			t.Fatal(err)
		}
		whole := cmp.Comparer(func(a, b []byte) bool { return string(a) == string(b) && (a == nil) == (b == nil) })
		if len(got.Records)+len(want.Records) == 0 {
			whole = cmpopts.EquateEmpty()
		}
		if diff := cmp.Diff(want, got, whole); diff != "" {
			t.Errorf("(-kgo +plain):\n%s", diff)
		}
	})
}

func TestDecodeRefusesDamage(t *testing.T) {
	var batches Batches
	batches.Add(&Record{Key: []byte("key"), Value: []byte("value")}, nil, 0)
	entries, _ := batches.Take(nil, 0)
	data := entries[0].Records
	for i := checksumStart; i < len(data); i++ {
		data[i] ^= 0x81
		var f world.Fetched
		if err := Decode(&f, &kmsg.FetchResponseTopicPartition{RecordBatches: data}, 0); len(f.Records) > 0 || err == nil && i != lastDeltaAt {
			t.Errorf("with byte %d changed: %d records and the error %v", i, len(f.Records), err)
		}
		appendRecords(nil, data, 0, 0) // must not panic, whatever the checksum says
		data[i] ^= 0x81
	}
}

func BenchmarkDecode(b *testing.B) {
	const records = 9000
	var batches Batches
	for range records {
		batches.Add(&Record{Value: make([]byte, 100)}, nil, 0)
	}
	var answer kmsg.FetchResponseTopicPartition
	entries, _ := batches.Take(nil, 0)
	answer.RecordBatches, _ = number(entries)
	for name, decode := range map[string]func(*world.Fetched, *kmsg.FetchResponseTopicPartition, int8) error{"plain": Decode, "kgo": decodeAny} {
		b.Run(name, func(b *testing.B) {
			var f world.Fetched
			for b.Loop() {
				f.Records, f.Next = f.Records[:0], 0
				if err := decode(&f, &answer, 0); err != nil || len(f.Records) != records {
					b.Fatal(len(f.Records), err)
				}
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N)/records, "ns/record")
		})
	}
}

// Whatever a broker sends, each record that comes out is one that was asked for
// and is in the answer. The checksum is repaired, so that damage gets past it.
func FuzzDecode(f *testing.F) {
	var batches Batches
	for _, r := range []Record{{Value: make([]byte, 100)}, {Key: []byte("key"), Value: []byte("value")}, {}} {
		batches.Add(&r, nil, 0)
	}
	entries, _ := batches.Take(nil, 0)
	data, _ := number(entries)
	f.Add(data, uint8(0))
	f.Add(data[:len(data)-1], uint8(0))
	f.Add(append(data, data...), uint8(1))
	f.Fuzz(func(t *testing.T, data []byte, from uint8) {
		data = bytes.Clone(data)
		if batch, _ := cutBatch(data); len(batch) >= headerBytes {
			binary.BigEndian.PutUint32(batch[checksumStart:], crc32.Checksum(batch[checksumEnd:], castagnoli))
		}
		got := world.Fetched{Next: int64(from)}
		if !decodePlain(&got, data) {
			return
		}
		for _, r := range got.Records {
			if r.Offset < int64(from) || !bytes.Contains(data, r.Key) || !bytes.Contains(data, r.Value) {
				t.Fatalf("from %d, got %+v", from, r)
			}
		}
	})
}
