package spec

import "time"

// Limits on a file.
const (
	MaxFileSize = 256 << 10
	// maxExpandedSize bounds the text of a file with its aliases written out.
	maxExpandedSize = 4 << 20
	maxDepth        = 16
	// maxTokens bounds the keys, values and punctuation marks together.
	maxTokens = 50_000
	// maxLessThans bounds the < signs, at each of which the lexer copies the rest of the file.
	maxLessThans = 2_000
	// maxKeys bounds the keys of one mapping.
	maxKeys = 2_000
	// maxKeyLength bounds the bytes of a key together with the keys that it is under.
	maxKeyLength = 512
)

// Limits on a scenario.
const (
	MaxTopics = 1_000
	// MaxPartitions bounds the partitions of all topics together.
	MaxPartitions = 10_000
	// MaxRecords and MaxBytes bound all traffic together.
	MaxRecords       = 50_000_000
	MaxBytes   int64 = 8_000_000_000
	// MinRecordSize leaves room for the record's id.
	MinRecordSize = 20
	MaxRecordSize = 1_000_000
	MaxConsumers  = 200
	MaxFaults     = 1_000
	// MaxTimes bounds the times of a fault.
	MaxTimes = 1_000_000
	// MaxMembers bounds the to of a scale fault, and the number of an executor.
	MaxMembers = 1_000
	// MaxTime bounds every moment and length of simulated time.
	MaxTime = 30 * 24 * time.Hour
)

// Version is the newest version of the file format that Parse reads.
const Version = 1
