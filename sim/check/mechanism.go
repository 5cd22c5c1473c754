package check

// The values of Cause.Mechanism for lost records.
const (
	CommitBeforeOutput  = "commit-before-output"  // a position passed them, then their reader ended or was replaced
	CommitWithoutOutput = "commit-without-output" // a position passed them, and the consumer went on without them
	JobFailed           = "job-failed"            // their job failed and was not run again
	NotPrinted          = "not-printed"           // print did not show them
	BlockMissing        = "block-missing"         // their block was gone when its batch ran
	NeverBatched        = "never-batched"         // their block was left out of every batch
	Abandoned           = "abandoned"             // the consumer gave up on them for a reason of its own
	ResetToLatest       = "reset-to-latest"       // nothing was stored, so it began at the end
	NewPartitionLatest  = "new-partition-latest"  // it began at the end of a partition that was added
	OutOfRangeLatest    = "out-of-range-latest"   // its position was outside the log, so it began at the end
	ResumedPast         = "resumed-past"          // it began above them, though no stored position had passed them
	WALBeforeCheckpoint = "wal-before-checkpoint" // the restart came before the first checkpoint, and so read no WAL
	WALNoCheckpoint     = "wal-no-checkpoint"     // the checkpoints were gone, so the restart read no WAL
	WALNeverRead        = "wal-never-read"        // no restart of this consumer reads its WAL
	WALNotDurable       = "wal-not-durable"       // the WAL acknowledged them, but they did not outlive the process
	WALDamaged          = "wal-damaged"           // a fault took them out of what a restart recovers
	WALDiscarded        = "wal-discarded"         // they left the WAL with no fault to blame
	PositionOnePast     = "position-one-past"     // the position is one more than the next to read
	StalePosition       = "stale-position"        // a position outlived its topic
	OutputNotKept       = "output-not-kept"       // they were output, yet the sink does not hold them
)

// The values of Cause.Mechanism for duplicated records.
const (
	OutputBeforeCommit = "output-before-commit" // a restart began at a position behind the output
	ResetToEarliest    = "reset-to-earliest"    // nothing usable was stored, so it began at the start
	FixedStart         = "fixed-start"          // a restart began at configured offsets
	CheckpointRerun    = "checkpoint-rerun"     // a restart ran a batch again
	WALAndRedelivery   = "wal-and-redelivery"   // a block came back from the WAL and from Kafka
	BlockRedelivered   = "block-redelivered"    // they were received into two blocks
	PositionOneShort   = "position-one-short"   // the position is the last offset done, not the next
	TaskRetry          = "task-retry"           // a task ran again
	GapOverrun         = "gap-overrun"          // a batch with only gaps in its range read past its end
	Rebalance          = "rebalance"            // the partition changed hands with output uncommitted
	Zombie             = "zombie"               // a member output them without holding the partition
	Rewound            = "rewind"               // a write lowered the position
	Reread             = "reread"               // it went back in the log for some other reason
	OutputRepeated     = "output-repeated"      // they were output twice, with no restart in between
)

// The values of Cause.Mechanism for stalled records. Those for records that
// were given up, such as NotPrinted, and OutputNotKept occur too.
const (
	CrashLoop         = "crash-loop"          // the consumer kept failing
	Stuck             = "stuck"               // the consumer kept waiting
	CutShort          = "cut-short"           // the run ended first
	LeftInWAL         = "left-in-wal"         // only a restart would output them
	PositionBeyondEnd = "position-beyond-end" // the position is above the end of the log
	NeverRead         = "never-read"          // the consumer went quiet without fetching them
	ReadNotOutput     = "read-not-output"     // the consumer fetched them and went quiet
)

// The values of Cause.Mechanism for expired records, for phantoms, and for
// any harm of which the history tells no more.
const (
	Retention      = "retention"
	TopicRecreated = "topic-recreated"
	AbortedOutput  = "aborted-output"
	NeverProduced  = "never-produced"
	Unexplained    = "unexplained"
)
