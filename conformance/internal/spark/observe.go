package spark

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/offsetlab/offsetlab/sim/history"
)

// Files in the job's folder. The tables are described in Table.java.
const (
	sinkTable        = "sink"
	checkpointFolder = "checkpoint"
)

// observe records the sink's new rows, and each place whose positions have changed.
func (r *run) observe() error {
	rows, _, err := readTable(filepath.Join(r.dir, sinkTable))
	if err != nil {
		return err
	}
	if len(rows) > r.rows {
		r.record(history.Event{Kind: history.Output, Actor: history.Driver, Since: r.now, IDs: history.SpansOf(rows[r.rows:])})
		r.rows = len(rows)
	}
	for _, place := range r.program.Places {
		positions, err := r.held(place.Name)
		if err != nil {
			return err
		}
		if !slices.Equal(positions, r.positions[place.Name]) {
			r.record(history.Event{Kind: history.Observe, Name: place.Name, Positions: positions})
			r.positions[place.Name] = positions
		}
	}
	return nil
}

// readBack records what the sink and the places hold once the job is gone.
// Only a crash loop leaves work in the WAL: what each restart reads from it.
func (r *run) readBack(ending string) error {
	if ending == history.CrashLoop {
		r.record(history.Event{Kind: history.Retained, IDs: r.fromWAL})
	}
	if err := r.observe(); err != nil {
		return err
	}
	rows, _, err := readTable(filepath.Join(r.dir, sinkTable))
	r.record(history.Event{Kind: history.Readback, IDs: history.SpansOf(rows)})
	return err
}

func (r *run) held(place string) (positions []history.Position, err error) {
	switch {
	case place == history.Kafka:
		return r.topics.committed(r.ctx)
	case place == history.Checkpoint && r.job.Source == sourceStructured:
		positions, err = readOffsetLog(filepath.Join(r.dir, checkpointFolder))
	case place == history.Checkpoint:
		return r.checkpoint, nil // only Spark can read one
	case place == history.Store && r.job.Commit == commitAtomic:
		_, positions, err = readTable(filepath.Join(r.dir, sinkTable))
	default:
		_, positions, err = readTable(filepath.Join(r.dir, place))
	}
	return r.topics.fromCluster(positions), err
}

// readTable returns a table's rows, and its latest position for each partition.
func readTable(path string) (rows []history.ID, positions []history.Position, err error) {
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil, nil
	}
	for line := range strings.Lines(string(text)) {
		var p history.Position
		if _, err := fmt.Sscan(line, &p.Topic, &p.Index, &p.Offset); err == nil {
			positions = append(slices.DeleteFunc(positions, func(old history.Position) bool { return old.Partition == p.Partition }), p)
		} else if id, ok := history.ParseToken([]byte(line)); ok {
			rows = append(rows, id)
		} else {
			rows = append(rows, history.Unreadable)
		}
	}
	return rows, positions, err
}

// readOffsetLog returns where a structured query would restart: at the end of
// its last committed batch or, with none, at the offsets that it stored first.
func readOffsetLog(dir string) ([]history.Position, error) {
	file := filepath.Join(dir, "sources", "0", "0")
	for batch := 0; exists(filepath.Join(dir, "commits", strconv.Itoa(batch))); batch++ {
		file = filepath.Join(dir, "offsets", strconv.Itoa(batch))
	}
	if !exists(file) {
		return nil, nil
	}
	text, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	var offsets map[string]map[int32]int64
	lastLine := text[strings.LastIndexByte(string(text), '\n')+1:]
	if err := json.Unmarshal(lastLine, &offsets); err != nil {
		return nil, fmt.Errorf("reading %s: %w", file, err)
	}
	var positions []history.Position
	for topic, partitions := range offsets {
		for index, offset := range partitions {
			positions = append(positions, history.Position{Partition: history.Partition{Topic: topic, Index: index}, Offset: offset})
		}
	}
	return positions, nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
