package zookeeper

import (
	"context"
	"errors"
	"path"
	"slices"
	"strconv"

	"github.com/go-zookeeper/zk"

	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/store"
	"github.com/offsetlab/offsetlab/sim/store/internal/remote"
)

const group = "offsetlab"

// A tree is one run's store.Store: the nodes from root down, which the first
// Save creates.
type tree struct {
	conn *zk.Conn
	root string
}

func (t *tree) node(p history.Partition) string { return t.root + store.OffsetPath(group, p) }

// walk lists a node and all below it, parents first.
func (t *tree) walk(node string) ([]string, error) {
	children, _, err := t.conn.Children(node)
	if errors.Is(err, zk.ErrNoNode) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	nodes := []string{node}
	for _, child := range children {
		below, err := t.walk(node + "/" + child)
		if err != nil {
			return nil, err
		}
		nodes = append(nodes, below...)
	}
	return nodes, nil
}

// opsPerRequest keeps a request under ZooKeeper's limit of 1 MB.
const opsPerRequest = 1000

func (t *tree) apply(ops []any) error {
	for batch := range slices.Chunk(ops, opsPerRequest) {
		if _, err := t.conn.Multi(batch...); err != nil {
			return err
		}
	}
	return nil
}

func (t *tree) Load(context.Context) (positions []history.Position, err error) {
	offsets := path.Dir(path.Dir(t.node(history.Partition{Topic: "any"})))
	topics, _, err := t.conn.Children(offsets)
	if err != nil && !errors.Is(err, zk.ErrNoNode) {
		return nil, err
	}
	for _, topic := range topics {
		partitions, _, err := t.conn.Children(path.Join(offsets, topic))
		if err != nil {
			return nil, err
		}
		for _, partition := range partitions {
			offset, _, err := t.conn.Get(path.Join(offsets, topic, partition))
			if err != nil {
				return nil, err
			}
			p, err := remote.ParsePosition(topic, partition, string(offset))
			if err != nil {
				return nil, err
			}
			positions = append(positions, p)
		}
	}
	return positions, nil
}

// Save takes one request, unless a partition is new.
func (t *tree) Save(_ context.Context, positions []history.Position) error {
	if err := t.apply(t.plan(positions, func(string) bool { return false })); !errors.Is(err, zk.ErrNoNode) {
		return err
	}
	nodes, err := t.walk(t.root)
	if err != nil {
		return err
	}
	exists := map[string]bool{path.Dir(t.root): true}
	for _, node := range nodes {
		exists[node] = true
	}
	return t.apply(t.plan(positions, func(node string) bool {
		missing := !exists[node]
		exists[node] = true
		return missing
	}))
}

// plan lists the operations that store positions, creating each node on the
// way for which create returns true.
func (t *tree) plan(positions []history.Position, create func(node string) bool) (ops []any) {
	var ensure func(node string, data []byte) (created bool)
	ensure = func(node string, data []byte) bool {
		if !create(node) {
			return false
		}
		ensure(path.Dir(node), nil)
		ops = append(ops, &zk.CreateRequest{Path: node, Data: data, Acl: zk.WorldACL(zk.PermAll)})
		return true
	}
	for _, p := range positions {
		if node, data := t.node(p.Partition), strconv.AppendInt(nil, p.Offset, 10); !ensure(node, data) {
			ops = append(ops, &zk.SetDataRequest{Path: node, Data: data, Version: -1})
		}
	}
	return ops
}

func (t *tree) Drop(context.Context) error {
	nodes, err := t.walk(t.root)
	if err != nil {
		return err
	}
	var ops []any
	for _, node := range slices.Backward(nodes) {
		ops = append(ops, &zk.DeleteRequest{Path: node, Version: -1})
	}
	return t.apply(ops)
}
