package wire

// Special values of the protocol.
const (
	LatestTime      = -1
	EarliestTime    = -2
	ConsumerReplica = -1
)

// PartitionBytes is Kafka's max.partition.fetch.bytes. A larger record comes alone.
const PartitionBytes = 1 << 20

// Isolation is a request's isolation level.
func Isolation(readCommitted bool) int8 {
	if readCommitted {
		return 1
	}
	return 0
}
