package harness

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/offsetlab/offsetlab/sim/history"
)

func issue(c *catalogue, id history.ID) string {
	_, value, _ := c.issue(id, append(id.AppendToken(nil), history.SoundMark), nil)
	return string(value)
}

func TestIDsInLines(t *testing.T) {
	for name, f := range formats {
		c := newCatalogue(name)
		a, b, otherTrial := issue(c, 1), issue(c, 2), issue(newCatalogue(name), 1)
		if len(a) != len(f.blank) {
			t.Errorf("%s is not as wide as %s", a, f.blank)
		}
		for line, want := range map[string][]history.ID{
			a:                                    {1},
			`{"order":"` + a + `"}`:              {1},
			"\x1b[32m" + a + "\x1b[0m":           {1},
			"order_" + strings.ToUpper(a) + ".x": {1},
			b + "," + a + " key=" + b:            {2, 1},
			"x" + a:                              nil,
			a + "0":                              nil,
			a[:len(a)-1]:                         nil,
			otherTrial:                           nil,
		} {
			if diff := cmp.Diff(want, c.inLine([]byte(line))); diff != "" {
				t.Errorf("%s in %q (-want +got):\n%s", name, line, diff)
			}
		}
	}
}

func TestAValueThatRecordsShareNamesNone(t *testing.T) {
	c := newCatalogue(Tokens)
	for id := range history.ID(3) {
		c.issue(id, append(id.AppendToken(nil), history.SoundMark), func(text string) Record { return Record{Key: []byte(text), Value: []byte("same")} })
	}
	if ids := c.inValue([]byte("same")); ids != nil {
		t.Errorf("got %v", ids)
	}
}

func TestTemplates(t *testing.T) {
	templates, err := ParseTemplates([]byte(`{"key": "{id}", "value": {"n": 1.50, "id": "{id}"}, "headers": {"b": "{id}", "a": ""}}

{"key": null, "value_base64": "CQAwMDAwMDAwMDD/", "headers_base64": {"h": "/w=="}}
# Only in base64 do zeros stand for the id.
// Numbers keep all their digits.
{"value": {"id": "{id}", "at": 1700000000000, "n": 12345678901234567890, "who": "Zoë"}}
`), Integers)
	if err != nil {
		t.Fatal(err)
	}
	want := []Record{
		{[]byte("123456789"), []byte(`{"n": 1.50, "id": "123456789"}`), []Header{{"a", []byte{}}, {"b", []byte("123456789")}}},
		{nil, []byte("\t\x00123456789\xff"), []Header{{"h", []byte{0xff}}}},
		{nil, []byte(`{"id": "123456789", "at": 1700000000000, "n": 12345678901234567890, "who": "Zoë"}`), nil},
	}
	for i := range want {
		if diff := cmp.Diff(want[i], templates[i].fill("123456789")); diff != "" {
			t.Errorf("template %d (-want +got):\n%s", i+1, diff)
		}
	}
	for text, want := range map[string]string{
		"":                                       "no record",
		"{\n":                                    "line 1: the line ends before",
		"\n\n" + `{"value": "a"}`:                "line 3: the record has no place for an id",
		`[{"value": "{id}"}]`:                    "it holds a JSON array;",
		`{"headers": {"v": 2}}`:                  `a JSON number does not fit in "headers`,
		`{"value": {"n": {id}}}`:                 "{id} is outside quotes",
		`{"key": "é", “value”: 1}`:               `'“' at column 14 is not JSON`,
		"x":                                      `'x' at column 1`,
		`{"value": "a"} {"value": "b"}`:          "something follows",
		`{"value": "a", "value_base64": "YQ=="}`: "both as text and in base64",
		`{"value_base64": "{id}"}`:               "base64",
	} {
		if _, err := ParseTemplates([]byte(text), Tokens); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: got %v, want an error with %q", text, err, want)
		}
	}
}

func TestPlaceholders(t *testing.T) {
	in := &Instance{Trial: Trial{Number: 7}, Slot: 2, Brokers: []string{"a:1", "b:2"}, Topics: []string{"{group}"}, Sinks: map[string]string{"db": "127.0.0.1:9"}}
	e := newExpander(in, "", "")
	got := e.expand(`{"x": {brokers}} {topic} {trial}.{instance} {sink:db} {sink-port:db} ${topic} {other}`)
	if want := `{"x": a:1,b:2} {group} 7.2 127.0.0.1:9 9 ${topic} {other}`; got != want || e.err != nil {
		t.Errorf("got %q and %v, want %q", got, e.err, want)
	}
	if ports := strings.Fields(e.expand("{port:a} {port:b} {port:a}")); ports[0] == ports[1] || ports[0] != ports[2] {
		t.Errorf("the ports a, b and a are %v", ports)
	}
}
