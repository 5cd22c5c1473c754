package direct

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/offsetlab/offsetlab/internal/microbatch"
	"github.com/offsetlab/offsetlab/sim/world"
	"github.com/offsetlab/offsetlab/sim/world/virtual"
)

func TestOffsetLogCutAtEveryByteIsNeverMisread(t *testing.T) {
	logs := batchLogs{offsets: virtual.NewDisk(), commits: virtual.NewDisk()}
	survey := func() world.Survey {
		return surveyLogs(func(area world.Area) world.Files {
			return map[world.Area]world.Disk{world.CheckpointArea: logs.offsets, world.CommitLogArea: logs.commits}[area]
		})
	}
	expect := func(err error, want world.Survey) {
		t.Helper()
		if diff := cmp.Diff(want, survey()); err != nil || diff != "" {
			t.Fatalf("error %v (-want +got):\n%s", err, diff)
		}
	}
	expect(logs.writeStart(at(3, 0)), world.Survey{Positions: at(3, 0)})
	expect(logs.writeOffsets(between(at(3, 0), at(9, 4))), world.Survey{Positions: at(3, 0)})
	expect(logs.writeCommit(), world.Survey{Positions: at(9, 4)})

	whole, _ := logs.offsets.Read("1", 0, -1)
	for size := range whole {
		expect(microbatch.WriteTemp(logs.offsets, whole[:size]), survey())
		expect(logs.offsets.Rename(microbatch.TempFile, "1"), world.Survey{Unreadable: true})
	}
}

func FuzzCheckpointState(f *testing.F) {
	f.Add((&state{at(5, 6), []plannedBatch{{2, between(at(1, 2), at(5, 6))}}, at(1, 2)}).encode())
	f.Fuzz(func(t *testing.T, data []byte) {
		var first, second state
		if first.decode(data) != nil {
			return
		}
		if err := second.decode(first.encode()); err != nil || !cmp.Equal(first, second, cmp.AllowUnexported(state{}, plannedBatch{})) {
			t.Errorf("%v came back as %v, %v", first, second, err)
		}
	})
}
