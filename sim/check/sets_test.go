package check

import (
	"math/rand/v2"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestAGrowingSetSplitsAndJoinsItsChunks(t *testing.T) {
	const size = 20_000
	random := rand.New(rand.NewPCG(1, 2))
	var (
		got        growingSet
		want       set
		held       [2 * size]bool
		mostChunks int
	)
	for i := range 6000 {
		length := 1
		if i > 4000 {
			length = 1 + random.IntN(3*(i-4000))
		}
		from := id(random.IntN(size))
		s := span{From: from, Until: from + id(length)}
		next := s.From
		got.insert(s, func(piece span, pieceHeld bool) {
			for ; next < piece.Until; next++ {
				if next < piece.From || held[next] != pieceHeld {
					t.Fatalf("inserting %v: the piece %v is held=%v, which is wrong for %d", s, piece, pieceHeld, next)
				}
				held[next] = true
			}
		})
		if next != s.Until {
			t.Fatalf("the pieces of %v end at %d", s, next)
		}
		want.Add(s)
		mostChunks = max(mostChunks, len(got.chunks))
		if i%100 == 0 && !cmp.Equal(want, got.flat()) {
			t.Fatalf("after %d insertions (-want +got):\n%s", i, cmp.Diff(want, got.flat()))
		}
	}
	if mostChunks < 10 || len(got.chunks) != 1 {
		t.Errorf("chunks rose to %d and fell to %d, want at least 10 and then 1", mostChunks, len(got.chunks))
	}
}
