package receiver

import (
	"fmt"
	"slices"

	"github.com/offsetlab/offsetlab/sim/world"
)

// owners stands for ZooKeeper's /consumers/<group>/owners. Those nodes last
// as long as their member's session, so a dead receiver keeps its partitions
// until it drops out of the group.
type owners struct {
	// held has an entry for each member that joined under this driver. Any
	// other member is left from an earlier driver, and may hold anything.
	held map[string][]world.Partition
}

func newOwners() *owners { return &owners{held: map[string][]world.Partition{}} }

// claim gives a member all the partitions or, if another holds one, none.
func (o *owners) claim(member string, partitions []world.Partition, members []string) error {
	for _, other := range members {
		held, known := o.held[other]
		for _, p := range partitions {
			if _, taken := slices.BinarySearchFunc(held, p, world.Partition.Compare); taken || !known {
				return fmt.Errorf("%v is still held by %s", p, other)
			}
		}
	}
	o.held[member] = partitions
	return nil
}
