package cluster

// brokerDown takes away the leader of the first partition aimed at.
//
// Unlike in Kafka, no replica takes over and other brokers go on listing it:
// what it leads or coordinates is out of reach until it is back, or is moved.
// The producer still reaches it, as if it had retried until then.
func (c *Cluster) brokerDown(t target) (undo func(), err error) {
	b := &c.brokers[t.logs[0].Leader]
	b.block()
	b.down++
	return func() {
		b.down--
		b.unblock()
	}, nil
}

// cutNetwork parts all consumers from all brokers.
//
// Unlike in most real partitions, they learn of it at once: connections are
// closed and refused rather than left to time out.
func (c *Cluster) cutNetwork(target) (undo func(), err error) {
	for i := range c.brokers {
		c.brokers[i].block()
	}
	return func() {
		for i := range c.brokers {
			c.brokers[i].unblock()
		}
	}, nil
}

// successor returns the next broker after node, if possible one that is up.
func (c *Cluster) successor(node int32) int32 {
	for step := int32(1); step < brokers; step++ {
		if next := (node + step) % brokers; c.brokers[next].down == 0 {
			return next
		}
	}
	return (node + 1) % brokers
}
