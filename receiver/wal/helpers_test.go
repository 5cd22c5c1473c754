package wal_test

import (
	"strconv"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/offsetlab/offsetlab/internal/codec"
	"github.com/offsetlab/offsetlab/receiver/wal"
	"github.com/offsetlab/offsetlab/sim/world"
)

// defaults are Spark's.
var defaults = wal.Options{Sync: wal.Always, Rolling: time.Minute, Attempts: 3}

func inline(work func()) { work() }

func frame(payload string) []byte { return append(codec.NewFrame(len(payload)), payload...).Seal() }

// numbered returns "1" to "n".
func numbered(n int) []string {
	payloads := make([]string, n)
	for i := range payloads {
		payloads[i] = strconv.Itoa(i + 1)
	}
	return payloads
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t testing.TB, disk world.Disk, o wal.Options) *wal.Log {
	t.Helper()
	log, err := wal.Open(disk, o)
	must(t, err)
	return log
}

// write logs the payloads, the first at time 0 and the others a gap apart.
func write(t testing.TB, log *wal.Log, gap time.Duration, payloads ...string) (handles []wal.Handle) {
	t.Helper()
	for i, payload := range payloads {
		handle, err := log.Write(time.Duration(i)*gap, frame(payload))
		must(t, err)
		handles = append(handles, handle)
	}
	return handles
}

func readAll(t testing.TB, files world.Files, prefix string) (payloads []string) {
	t.Helper()
	must(t, wal.ReadAll(files, prefix, func(payload []byte) { payloads = append(payloads, string(payload)) }))
	return payloads
}

func names(t testing.TB, files world.Files) []string {
	t.Helper()
	list, err := files.List()
	must(t, err)
	return list
}

func contents(t testing.TB, files world.Files, name string) []byte {
	t.Helper()
	data, err := files.Read(name, 0, -1)
	must(t, err)
	return append([]byte(nil), data...)
}

func overwrite(t testing.TB, disk world.Disk, name string, data []byte) {
	t.Helper()
	file, err := disk.Create(name)
	must(t, err)
	must(t, file.Append(data))
}

func same(t testing.TB, what string, want, got []string) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Fatalf("%s (-want +got):\n%s", what, diff)
	}
}
