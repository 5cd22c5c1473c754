package direct

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/offsetlab/offsetlab/internal/microbatch"
	"github.com/offsetlab/offsetlab/sim/config"
	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/spec"
	"github.com/offsetlab/offsetlab/sim/world"
)

// Structured returns Structured Streaming's Kafka source with Spark's
// defaults, and no name. It runs one batch at a time: offset log, sink, commit
// log. It never commits to Kafka.
func Structured() world.Consumer {
	keys := slices.Concat(microbatch.JobKeys(), kafkaKeys(), []config.Key{startingOffsets.Key, maxOffsets.Key, failOnDataLoss.Key})
	return world.Consumer{Keys: keys, Build: buildQuery}
}

type queryConfig struct {
	microbatch.JobConfig
	kafkaConfig
	recover        bool
	maxOffsets     int64
	failOnDataLoss bool
}

func buildQuery(s *config.Settings) (world.Program, error) {
	job, err := microbatch.ReadJobConfig(s)
	if err != nil {
		return world.Program{}, err
	}
	c := &queryConfig{
		JobConfig:      job,
		kafkaConfig:    readKafkaConfig(s),
		recover:        job.Checkpoint == microbatch.CheckpointRecover,
		maxOffsets:     int64(maxOffsets.Get(s)),
		failOnDataLoss: failOnDataLoss.Get(s),
	}
	if start := startingOffsets.Get(s); start.reset != "" {
		c.start = start
	} else if start.given != nil {
		c.given = start.given
	}
	if !c.recover { // a query always writes its logs, if only to a temporary directory
		c.Checkpoint = microbatch.CheckpointWrite
	}
	p := c.Program(0)
	p.Places = []history.Place{{Name: history.Checkpoint, Unread: !c.recover}}
	p.Steps = append(p.Steps, spec.StepCommit)
	p.Parts = append(p.Parts, spec.OnCommit)
	c.describe(&p)
	p.Survey, p.Main = surveyLogs, c.main
	return p, nil
}

// main waits for the query to fail. A stop interrupts it, even in mid-batch.
func (c *queryConfig) main(w world.World) (err error) {
	ended, changed := false, w.NewSignal()
	end := func() {
		ended = true
		changed.Notify()
	}
	w.OnStop(end)
	w.Go(func() {
		q := &query{World: w, config: c, pool: microbatch.NewPool(w, c.JobConfig)}
		err = q.run()
		end()
	})
	changed.Await(func() bool { return ended })
	return err
}

// A query is one life of MicroBatchExecution.
type query struct {
	world.World
	config *queryConfig
	pool   *microbatch.Pool
	logs   batchLogs

	current      positions // where the next batch will begin
	lastMetadata time.Duration
}

func (q *query) run() error {
	tick := microbatch.NextTick(q.Now(), q.config.Interval)
	done := q.Busy()
	unfinished, err := q.start()
	done()
	for err == nil {
		// A batch that overruns is followed by the next at once.
		q.Sleep(tick - q.Now())
		tick = microbatch.NextTick(q.Now(), q.config.Interval)
		done := q.Busy()
		err = q.trigger(unfinished)
		done()
		unfinished = nil
	}
	return err
}

// start reads the logs or, if they are empty, stores the start offsets. It
// returns the ranges of a batch that was logged and never committed.
func (q *query) start() (unfinished []world.Range, err error) {
	q.logs = batchLogs{offsets: q.Disk(world.CheckpointArea), commits: q.Disk(world.CommitLogArea)}
	if !q.config.recover {
		if err := q.logs.clear(); err != nil {
			return nil, err
		}
	}
	last, err := readLastBatch(q.logs.offsets, q.logs.commits)
	if err != nil {
		return nil, err
	}
	if last != nil {
		q.logs.latest, q.lastMetadata = last.id, -q.config.metadataAge
		q.current.resume(q, history.Checkpoint, last.restartPosition())
		if last.committed {
			return nil, nil
		}
		return last.ranges, nil
	}

	partitions, err := q.config.partitions(q)
	if err != nil {
		return nil, err
	}
	q.lastMetadata = q.Now()
	q.current.resume(q, history.StartOffsets, q.config.given)
	if err := q.current.reset(q, q.config.reset, partitions); err != nil {
		return nil, err
	}
	if err := q.logs.writeStart(q.current); err != nil {
		return nil, err
	}
	q.recordPosition()
	return nil, nil
}

func (q *query) recordPosition() {
	q.Record(history.Event{Kind: history.Commit, Name: history.Checkpoint, Positions: slices.Clone(q.current)})
}

// trigger runs one batch: the unfinished one, or a new one if there are records.
func (q *query) trigger(ranges []world.Range) (err error) {
	tick, logged := q.Now(), ranges != nil
	if !logged {
		if ranges, err = q.nextRanges(); err != nil {
			return err
		}
		if slices.Equal(ends(ranges), q.current) {
			return nil
		}
	}
	err = q.Step(spec.StepPlan, func() error {
		if logged {
			return nil
		}
		return q.Step(spec.StepCheckpoint, func() error { return q.logs.writeOffsets(ranges) })
	})
	if err != nil {
		return fmt.Errorf("writing the offset log: %w", err)
	}
	q.Record(history.Event{Kind: history.Plan, Since: tick, Ranges: ranges})

	if err := q.pool.Output(newBatch(ranges, q.read), func(error) bool { return false }); err != nil {
		return fmt.Errorf("the batch of %s failed: %w", spec.FormatDuration(tick), err)
	}

	return q.Step(spec.StepCommit, func() error {
		if err := q.logs.writeCommit(); err != nil {
			return fmt.Errorf("writing the commit log: %w", err)
		}
		q.current = ends(ranges)
		q.recordPosition()
		return q.logs.purge()
	})
}

func (q *query) nextRanges() ([]world.Range, error) {
	if q.Now()-q.lastMetadata >= q.config.metadataAge {
		partitions, err := q.config.partitions(q)
		if err == nil { // a new partition is always read from its beginning
			err = q.current.reset(q, history.FromEarliest, partitions)
		}
		q.lastMetadata = q.Now()
		if err != nil {
			return nil, err
		}
	}
	end, err := q.Kafka().Latest(q.current.partitions())
	if err != nil {
		return nil, err
	}
	if q.config.maxOffsets > 0 {
		end = prorate(q.current, end, q.config.maxOffsets)
	}
	ranges := between(q.current, end)
	if err := checkRanges(ranges); err != nil && q.config.failOnDataLoss {
		return nil, fmt.Errorf("failOnDataLoss: %w", err)
	}
	for i, r := range ranges {
		if r.Len() < 0 {
			ranges[i].From = r.Until
			q.Record(history.Event{Kind: history.Resume, Name: history.FromLatest, Positions: starts(ranges[i : i+1])})
		}
	}
	return ranges, nil
}

// read passes over gaps and, without failOnDataLoss, over expired records.
func (q *query) read(r world.Range, emit emitFunc) error {
	rd := reader{q.Kafka(), q.config.pollTimeout}
	for r.Len() > 0 {
		fetched, err := rd.fetch(r)
		if errors.Is(err, world.ErrOutOfRange) && !q.config.failOnDataLoss {
			first, err := q.Kafka().Earliest([]world.Partition{r.Partition})
			if err != nil || first[0].Offset <= r.From {
				return err
			}
			q.Record(history.Event{Kind: history.Resume, Name: history.FromEarliest, Positions: first})
			r.From = first[0].Offset
			continue
		}
		if err == nil {
			err = emit(fetched.Records[:countBelow(fetched.Records, r.Until)])
		}
		if err != nil {
			return err
		}
		r.From = fetched.Next
		fetched.Recycle()
	}
	return nil
}
