package receiver

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/offsetlab/offsetlab/sim/world"
)

func partitions(topic string, n int32) (list []world.Partition) {
	for i := range n {
		list = append(list, world.Partition{Topic: topic, Index: i})
	}
	return list
}

func TestRangeShareCutsEachTopicAlone(t *testing.T) {
	all := append(partitions("a", 5), partitions("b", 1)...)
	for members, want := range map[int][]string{
		1: {"[a/0 a/1 a/2 a/3 a/4 b/0]"},
		2: {"[a/0 a/1 a/2 b/0]", "[a/3 a/4]"},
		3: {"[a/0 a/1 b/0]", "[a/2 a/3]", "[a/4]"},
		6: {"[a/0 b/0]", "[a/1]", "[a/2]", "[a/3]", "[a/4]", "[]"},
	} {
		var got []string
		for member := range members {
			got = append(got, fmt.Sprint(rangeShare(all, member, members)))
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%d members (-want +got):\n%s", members, diff)
		}
	}
}

func TestAPartitionHasOneOwnerWhileItsSessionLasts(t *testing.T) {
	all := partitions("a", 2)
	for _, c := range []struct {
		name    string
		members []string
		claim   []world.Partition
		granted bool
	}{
		{"a free partition", []string{"holder", "new"}, all[1:], true},
		{"a held partition", []string{"holder", "new"}, all, false},
		{"its holder has left", []string{"new"}, all, true},
		{"a member of an earlier driver", []string{"ghost", "new"}, all[1:], false},
	} {
		o := owners{held: map[string][]world.Partition{"holder": all[:1], "new": nil}}
		err := o.claim("new", c.claim, c.members)
		if holds := len(o.held["new"]) > 0; (err == nil) != c.granted || holds != c.granted {
			t.Errorf("%s: error %v, holds %v; want granted = %v", c.name, err, o.held["new"], c.granted)
		}
	}
}
