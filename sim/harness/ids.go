package harness

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/offsetlab/offsetlab/sim/history"
)

// An IDFormat is the look of the ids that records carry. Each has a fixed width.
type IDFormat string

// The formats.
const (
	Tokens   IDFormat = "token" // id and 16 hex digits
	UUIDs    IDFormat = "uuid"
	Integers IDFormat = "int" // nine digits, which fit 32 bits
)

// A Record is the content of one Kafka record.
type Record struct {
	// Key is nil to keep the scenario's.
	Key, Value []byte
	Headers    []Header
}

// A Header is one of a record's headers.
type Header struct {
	Key   string
	Value []byte
}

type format struct {
	text    func(serial uint64) string
	pattern *regexp.Regexp
	// blank is as wide as an id, and stands for one in a binary template.
	blank string
}

var formats = map[IDFormat]*format{
	Tokens: {
		func(n uint64) string { return string(history.ID(n).AppendToken(nil)) },
		regexp.MustCompile(`(?i)id[0-9a-f]{16}`), "id0000000000000000",
	},
	UUIDs: {
		func(n uint64) string { return fmt.Sprintf("%08x-%04x-4000-8000-%012x", uint32(n), n>>48, n<<16>>16) },
		regexp.MustCompile(`(?i)[0-9a-f]{8}-[0-9a-f]{4}-4000-8000-[0-9a-f]{12}`), "00000000-0000-0000-0000-000000000000",
	},
	Integers: {
		func(n uint64) string { return fmt.Sprint(100_000_000 + n%900_000_000) },
		regexp.MustCompile(`[0-9]{9,}`), "000000000",
	},
}

func (f IDFormat) lookUp() (*format, error) {
	if found := formats[cmp.Or(f, Tokens)]; found != nil {
		return found, nil
	}
	return nil, fmt.Errorf("unknown id format %q; want %s, %s or %s", f, Tokens, UUIDs, Integers)
}

// Serial numbers start at random, so that rows which a database keeps from
// another trial or an earlier check are never taken for output.
var (
	firstSerial = rand.Uint64() >> 1
	serials     atomic.Uint64
)

// A catalogue knows the records of one trial by the ids that they carry.
type catalogue struct {
	format  *format
	byText  map[string]history.ID
	byValue map[string]history.ID // for values whose id is encoded
	poison  map[history.ID]bool
}

func newCatalogue(f IDFormat) *catalogue {
	return &catalogue{formats[f], map[string]history.ID{}, map[string]history.ID{}, map[history.ID]bool{}}
}

// issue makes a record, given the cluster's plain value for it.
func (c *catalogue) issue(id history.ID, plain []byte, payload func(id string) Record) (key, value []byte, headers []kmsg.Header) {
	text := c.format.text(firstSerial + serials.Add(1))
	c.byText[text] = id
	if plain[history.TokenSize] == history.PoisonMark {
		c.poison[id] = true
	}
	if payload == nil {
		return nil, []byte(strings.TrimSpace(text + string(plain[history.TokenSize:]))), nil
	}
	r := payload(text)
	for _, h := range r.Headers {
		headers = append(headers, kmsg.Header{Key: h.Key, Value: h.Value})
	}
	if _, shared := c.byValue[string(r.Value)]; shared {
		id = history.Unreadable
	}
	c.byValue[string(r.Value)] = id
	return r.Key, r.Value, headers
}

// inValue finds the ids in data that may be binary, each once. A record's own
// value stands for it, however its id is encoded.
func (c *catalogue) inValue(value []byte) []history.ID {
	if id, known := c.byValue[string(value)]; known && id != history.Unreadable {
		return []history.ID{id}
	}
	return c.find(value, false)
}

var colours = regexp.MustCompile("\x1b\\[[0-9;]*m")

// inLine finds the ids that are whole words of a line, each once.
func (c *catalogue) inLine(line []byte) []history.ID {
	return c.find(colours.ReplaceAll(line, nil), true)
}

func (c *catalogue) find(data []byte, whole bool) (ids []history.ID) {
	for _, at := range c.format.pattern.FindAllIndex(data, -1) {
		if whole && (inWord(data, at[0]-1) || inWord(data, at[1])) {
			continue
		}
		if id, known := c.byText[strings.ToLower(string(data[at[0]:at[1]]))]; known && !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	return ids
}

func inWord(data []byte, i int) bool {
	return i >= 0 && i < len(data) && ('0' <= data[i] && data[i] <= '9' || 'a' <= data[i]|0x20 && data[i]|0x20 <= 'z')
}
