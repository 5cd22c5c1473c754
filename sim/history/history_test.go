package history_test

import (
	"reflect"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/offsetlab/offsetlab/sim/history"
)

func TestSetHoldsWhatWasAddedInSpansThatDoNotTouch(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var (
			set  history.Set
			held [80]bool
			size int64
		)
		for _, from := range rapid.SliceOf(rapid.IntRange(0, 60)).Draw(t, "starts") {
			until, before := from+rapid.IntRange(0, 12).Draw(t, "length"), size
			for id := from; id < until; id++ {
				if !held[id] {
					held[id], size = true, size+1
				}
			}
			if added := set.Add(history.Span{From: history.ID(from), Until: history.ID(until)}); added != size-before || set.Len() != size {
				t.Fatalf("added %d to make %d, want %d and %d", added, set.Len(), size-before, size)
			}
		}
		var want history.Set
		for id, is := range held {
			if is {
				want = history.AppendID(want, history.ID(id))
			}
		}
		if diff := cmp.Diff(want, set); diff != "" {
			t.Fatalf("(-want +got):\n%s", diff)
		}
	})
}

func TestAppendIDKeepsOrderAndRepeats(t *testing.T) {
	var got []history.Span
	for _, id := range []history.ID{3, 4, 4, 5, 1} {
		got = history.AppendID(got, id)
	}
	if diff := cmp.Diff([]history.Span{{From: 3, Until: 5}, {From: 4, Until: 6}, {From: 1, Until: 2}}, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestATokenGivesBackItsID(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		stream, seq := rapid.IntRange(0, 8000).Draw(t, "stream"), rapid.Int64Range(0, 1<<40-1).Draw(t, "seq")
		token := history.NewID(stream, seq).AppendToken(nil)
		id, ok := history.ParseToken(append(token, " padding"...))
		if !ok || len(token) != history.TokenSize || id.Stream() != stream || id.Seq() != seq {
			t.Fatalf("%q gave stream %d, record %d, %v", token, id.Stream(), id.Seq(), ok)
		}
	})
}

func TestOtherTextIsNoToken(t *testing.T) {
	for _, value := range []string{"", "id", "id000000000000001", "ID0000000000000001", "id000000000000000g", " id0000000000000001"} {
		if id, ok := history.ParseToken([]byte(value)); ok {
			t.Errorf("%q gave the id %d", value, id)
		}
	}
}

func TestEveryByteOfATokenIsChecked(t *testing.T) {
	for at := len("id"); at < history.TokenSize; at++ {
		for b := range 256 {
			token := []byte("id0123456789abcdef")
			token[at] = byte(b)
			id, ok := history.ParseToken(token)
			if digit := '0' <= b && b <= '9' || 'a' <= b && b <= 'f'; ok != digit || ok && string(id.AppendToken(nil)) != string(token) {
				t.Errorf("%q gave %x, %v", token, id, ok)
			}
			for before := range history.ID(16) {
				if before += 0x0123456789abcde0; history.TokenFollows(before.AppendToken(nil), token) && (!ok || id != before+1) {
					t.Errorf("%q is said to follow %x", token, before)
				}
			}
		}
	}
}

func sample() history.Event {
	orders := history.Partition{Topic: "orders", Index: 1}
	return history.Event{
		At: 1, Kind: history.Output, Actor: "a", Name: "b", Detail: "c", Since: 2, Until: 3,
		IDs:       []history.Span{{From: 4, Until: 9}},
		Ranges:    []history.Range{{Partition: orders, From: 5, Until: 8}},
		Positions: []history.Position{{Partition: orders, Offset: 6}},
	}
}

func digest(events ...history.Event) string { return (&history.History{Events: events}).Digest() }

// The walk is by reflection, so that a field added to Event cannot be forgotten.
func TestDigestDependsOnEveryFieldOfAnEvent(t *testing.T) {
	event := sample()
	var change func(path string, v reflect.Value)
	change = func(path string, v reflect.Value) {
		before := digest(event)
		switch {
		case v.Kind() == reflect.Struct:
			for i := range v.NumField() {
				change(path+"."+v.Type().Field(i).Name, v.Field(i))
			}
		case v.Kind() == reflect.Slice:
			change(path, v.Index(0))
		case v.CanInt():
			v.SetInt(v.Int() + 1)
		case v.CanUint():
			v.SetUint(v.Uint() + 1)
		default:
			v.SetString(v.String() + "x")
		}
		if digest(event) == before {
			t.Errorf("the digest ignores %s", path)
		}
	}
	change("Event", reflect.ValueOf(&event).Elem())
}

func TestDigestTellsHistoriesApart(t *testing.T) {
	one, shifted := sample(), sample()
	shifted.Actor, shifted.Name = "ab", ""
	long := slices.Repeat([]history.Event{one}, 500)
	seen := map[string]int{}
	for i, events := range [][]history.Event{
		nil, {one}, {shifted}, {one, shifted}, {shifted, one}, long, append([]history.Event{shifted}, long[1:]...),
	} {
		got := digest(events...)
		if other, taken := seen[got]; taken || got != digest(slices.Clone(events)...) {
			t.Errorf("history %d has the digest %s, which is unstable or that of history %d", i, got, other)
		}
		seen[got] = i
	}
}
