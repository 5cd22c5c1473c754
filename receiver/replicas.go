package receiver

import "github.com/offsetlab/offsetlab/sim/world"

// replicas are a block's copies in the memory of executors. A copy that is
// lost is not made again.
type replicas struct {
	payload [][]byte
	holders []int // executors
	lives   []int // their lives when they took it
}

// put places copies on the first executor and on the next ones that are up.
func (m *replicas) put(payload [][]byte, executors []world.Executor, first, copies int) {
	both := make([]int, 2*copies) // one allocation for holders and lives
	*m = replicas{payload, both[:0:copies], both[copies:copies]}
	for i := 0; i < len(executors) && len(m.holders) < copies; i++ {
		holder := (first + i) % len(executors)
		if life := executors[holder].Life(); life != 0 {
			m.holders, m.lives = append(m.holders, holder), append(m.lives, life)
		}
	}
}

// get returns the block's bytes, or nil if no copy is left.
func (m *replicas) get(executors []world.Executor) [][]byte {
	for i, holder := range m.holders {
		if executors[holder].Life() == m.lives[i] {
			return m.payload
		}
	}
	return nil
}
