package codec_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/offsetlab/offsetlab/internal/codec"
	"github.com/offsetlab/offsetlab/sim/world"
)

func TestRecordsInASealedFrame(t *testing.T) {
	field := rapid.OneOf(rapid.SliceOf(rapid.Byte()), rapid.SliceOfN(rapid.Byte(), 62, 66))
	record := rapid.Custom(func(t *rapid.T) world.Record {
		return world.Record{Offset: rapid.Int64().Draw(t, "offset"), Key: field.Draw(t, "key"), Value: field.Draw(t, "value")}
	})
	rapid.Check(t, func(t *rapid.T) {
		want := rapid.SliceOfN(record, 1, 6).Draw(t, "records")
		e, sealer := codec.NewFrame(0), new(codec.Sealer)
		for i := range want {
			e.Records(want[i : i+1])
			sealer.Add(e[len(e)-codec.RecordsSize(want[i:i+1]):])
		}
		sealer.Seal(e)
		payload, rest, err := codec.ReadFrame(e)
		if err != nil || len(rest) > 0 {
			t.Fatalf("the frame has %d bytes left over, and the error %v", len(rest), err)
		}
		got, d := make([]world.Record, len(want)), codec.NewDecoder(payload)
		d.Records(got)
		if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" || d.Err() != nil {
			t.Errorf("%v (-want +got):\n%s", d.Err(), diff)
		}
		d = codec.NewDecoder(payload[:rapid.IntRange(0, len(payload)-1).Draw(t, "cut")])
		if d.Records(got); d.Err() == nil {
			t.Error("a payload that was cut short gave no error")
		}
	})
}
