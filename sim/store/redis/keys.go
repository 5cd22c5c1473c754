package redis

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	driver "github.com/redis/go-redis/v9"

	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/store"
	"github.com/offsetlab/offsetlab/sim/store/internal/remote"
)

// keys is one run's store.Database.
type keys struct {
	client   *driver.Client
	offsets  string // a hash from TOPIC/PARTITION to offset
	appended string // a list of ids
	upserted string // a set of ids

	// How many entries Redis has acknowledged. It may evict keys or restart
	// empty, and that loss must not be blamed on the consumer.
	positions, rows int64
}

var errForgotten = errors.New("the server has lost data that it acknowledged: was it restarted or flushed, or does it evict keys?")

func (k *keys) Load(ctx context.Context) ([]history.Position, error) { return k.load(ctx, k.client) }

func (k *keys) load(ctx context.Context, from driver.HashCmdable) (positions []history.Position, err error) {
	fields, err := from.HGetAll(ctx, k.offsets).Result()
	if err != nil {
		return nil, err
	}
	if int64(len(fields)) < k.positions {
		return nil, errForgotten
	}
	for field, value := range fields {
		slash := strings.LastIndexByte(field, '/')
		if slash < 0 {
			return nil, fmt.Errorf("%s has the foreign field %q", k.offsets, field)
		}
		p, err := remote.ParsePosition(field[:slash], field[slash+1:], value)
		if err != nil {
			return nil, err
		}
		positions = append(positions, p)
	}
	return positions, nil
}

func (k *keys) Save(ctx context.Context, positions []history.Position) error {
	added, err := k.save(ctx, k.client, positions).Result()
	k.positions += added
	return err
}

// save's command yields the number of partitions that had no position.
func (k *keys) save(ctx context.Context, to driver.HashCmdable, positions []history.Position) *driver.IntCmd {
	if len(positions) == 0 {
		return driver.NewIntResult(0, nil)
	}
	pairs := make([]any, 0, 2*len(positions))
	for _, p := range positions {
		pairs = append(pairs, p.Topic+"/"+strconv.Itoa(int(p.Index)), p.Offset)
	}
	return to.HSet(ctx, k.offsets, pairs...)
}

// Write uses WATCH and MULTI, not a script: offsets are compared in Go, with
// all their 64 bits.
func (k *keys) Write(ctx context.Context, rows store.Rows, ranges []store.Advance) error {
	return k.client.Watch(ctx, func(tx *driver.Tx) error {
		stored, err := k.load(ctx, tx)
		if err != nil {
			return err
		}
		next, err := remote.Advance(stored, ranges)
		if err != nil {
			return err
		}
		multi := tx.TxPipeline()
		saved, inserted := k.save(ctx, multi, next), k.insert(ctx, multi, rows)
		if _, err := multi.Exec(ctx); err != nil {
			return err
		}
		k.positions += saved.Val()
		k.rows += inserted()
		return nil
	}, k.offsets)
}

// insert queues the rows. Once they are executed, added counts the new ones.
func (k *keys) insert(ctx context.Context, multi driver.Pipeliner, rows store.Rows) (added func() int64) {
	var (
		appended int64
		upserts  []*driver.IntCmd
	)
	for batch := range remote.Batches(rows.IDs) {
		ids := make([]any, len(batch))
		for i, id := range batch {
			ids[i] = uint64(id)
		}
		if rows.Upsert {
			upserts = append(upserts, multi.SAdd(ctx, k.upserted, ids...))
		} else {
			multi.RPush(ctx, k.appended, ids...)
			appended += int64(len(ids))
		}
	}
	return func() int64 {
		total := appended
		for _, upsert := range upserts {
			total += upsert.Val()
		}
		return total
	}
}

func (k *keys) Rows(ctx context.Context) (spans []history.Span, err error) {
	appended, err := parseIDs(k.client.LRange(ctx, k.appended, 0, -1))
	if err != nil {
		return nil, err
	}
	upserted, err := parseIDs(k.client.SMembers(ctx, k.upserted))
	if err != nil {
		return nil, err
	}
	if int64(len(appended)+len(upserted)) < k.rows {
		return nil, errForgotten
	}
	slices.Sort(upserted) // so that they join into few spans
	for _, id := range append(appended, upserted...) {
		spans = history.AppendID(spans, id)
	}
	return spans, nil
}

func parseIDs(reply *driver.StringSliceCmd) ([]history.ID, error) {
	ids := make([]history.ID, len(reply.Val()))
	for i, text := range reply.Val() {
		id, err := strconv.ParseUint(text, 10, 64)
		if err != nil {
			return nil, err
		}
		ids[i] = history.ID(id)
	}
	return ids, reply.Err()
}

func (k *keys) Drop(ctx context.Context) error {
	return k.client.Unlink(ctx, k.offsets, k.appended, k.upserted).Err()
}
