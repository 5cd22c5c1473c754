package harness

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"sync/atomic"
	"unicode/utf8"
)

// idMark stands for the id in a Template.
const idMark = "{id}"

// A Template is a record in which {id} stands for the id.
type Template struct {
	// Topic is empty for a template that fits every topic.
	Topic string
	Record
}

// ParseTemplates reads JSON Lines with the fields topic, key, value and headers,
// and skips lines that begin with # or //. The last three fields also come with
// the suffix _base64. In those an id of all zeros stands for the id as well,
// which suits encodings that state a field's length.
func ParseTemplates(text []byte, ids IDFormat) (templates []Template, err error) {
	format, err := ids.lookUp()
	if err != nil {
		return nil, err
	}
	for i, line := range slices.Collect(bytes.Lines(text)) {
		line = bytes.TrimSpace(line)
		if len(line) == 0 || line[0] == '#' || bytes.HasPrefix(line, []byte("//")) {
			continue
		}
		t, err := parseTemplate(line, format.blank)
		if err != nil {
			return nil, fmt.Errorf(`line %d: %w; want one record to a line, as in {"key": "a", "value": {"id": "{id}"}}`, i+1, err)
		}
		if !t.hasMark() {
			return nil, fmt.Errorf("line %d: the record has no place for an id; put {id} in it, or %s in what base64 encodes", i+1, format.blank)
		}
		templates = append(templates, t)
	}
	if len(templates) == 0 {
		return nil, errors.New("it holds no record")
	}
	return templates, nil
}

func parseTemplate(line []byte, blank string) (Template, error) {
	var fields struct {
		Topic         string            `json:"topic"`
		Key           json.RawMessage   `json:"key"`
		Value         json.RawMessage   `json:"value"`
		Headers       map[string]string `json:"headers"`
		KeyBase64     []byte            `json:"key_base64"`
		ValueBase64   []byte            `json:"value_base64"`
		HeadersBase64 map[string][]byte `json:"headers_base64"`
	}
	decoder := json.NewDecoder(bytes.NewReader(line))
	decoder.DisallowUnknownFields()
	switch err := decoder.Decode(&fields); {
	case err != nil:
		return Template{}, inPlainWords(err, line)
	case decoder.InputOffset() < int64(len(line)):
		return Template{}, errors.New("something follows the record")
	case fields.Key != nil && fields.KeyBase64 != nil || fields.Value != nil && fields.ValueBase64 != nil:
		return Template{}, errors.New("a field is given both as text and in base64")
	}
	marked := func(binary []byte) []byte { return replace(binary, blank, idMark) }
	t := Template{fields.Topic, Record{Key: content(fields.Key, marked(fields.KeyBase64)), Value: content(fields.Value, marked(fields.ValueBase64))}}
	for _, name := range slices.Sorted(maps.Keys(fields.Headers)) {
		t.Headers = append(t.Headers, Header{name, []byte(fields.Headers[name])})
	}
	for _, name := range slices.Sorted(maps.Keys(fields.HeadersBase64)) {
		t.Headers = append(t.Headers, Header{name, marked(fields.HeadersBase64[name])})
	}
	return t, nil
}

// inPlainWords rewords the errors that speak of Go, or of one byte of a character.
func inPlainWords(err error, line []byte) error {
	mistyped, isMistyped := errors.AsType[*json.UnmarshalTypeError](err)
	syntax, isSyntax := errors.AsType[*json.SyntaxError](err)
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return errors.New("the line ends before its record does")
	case isMistyped && mistyped.Field == "":
		return fmt.Errorf("it holds a JSON %s", mistyped.Value)
	case isMistyped:
		return fmt.Errorf("a JSON %s does not fit in %q", mistyped.Value, mistyped.Field)
	case !isSyntax:
		return err
	case bytes.HasPrefix(line[max(syntax.Offset-2, 0):], []byte(idMark)):
		return errors.New(`{id} is outside quotes (for a bare number, give the value as a string: "value": "{\"n\": {id}}")`)
	}
	character, _ := utf8.DecodeRune(line[syntax.Offset-1:])
	return fmt.Errorf("%q at column %d is not JSON", character, utf8.RuneCount(line[:syntax.Offset-1])+1)
}

// content is the text of a JSON string, any other JSON as it is written, or else the binary form.
func content(raw json.RawMessage, binary []byte) []byte {
	var text *string
	switch {
	case raw == nil:
		return binary
	case json.Unmarshal(raw, &text) != nil:
		return raw
	case text == nil:
		return nil
	}
	return []byte(*text)
}

// replace keeps a null apart from an empty value.
func replace(data []byte, from, to string) []byte {
	if len(data) == 0 {
		return data
	}
	return bytes.ReplaceAll(data, []byte(from), []byte(to))
}

func (t Template) hasMark() bool {
	marked := func(data []byte) bool { return bytes.Contains(data, []byte(idMark)) }
	return marked(t.Key) || marked(t.Value) || slices.ContainsFunc(t.Headers, func(h Header) bool { return marked(h.Value) })
}

func (t Template) fill(id string) Record {
	r := Record{Key: replace(t.Key, idMark, id), Value: replace(t.Value, idMark, id)}
	for _, h := range t.Headers {
		r.Headers = append(r.Headers, Header{h.Key, replace(h.Value, idMark, id)})
	}
	return r
}

// useTemplates makes a Payload that takes each topic's templates in turn.
func (o *Options) useTemplates() error {
	byTopic := map[string][]Template{}
	for i, t := range o.Templates {
		if !t.hasMark() {
			return errors.New("the record has no place for an id; put {id} in its value, its key or a header")
		}
		if t.Topic != "" && !slices.Contains(o.Topics, t.Topic) {
			return fmt.Errorf("record %d of the payloads is for the topic %q, and the consumer reads %v", i+1, t.Topic, o.Topics)
		}
		for _, topic := range o.Topics {
			if cmp.Or(t.Topic, topic) == topic {
				byTopic[topic] = append(byTopic[topic], t)
			}
		}
	}
	turns := map[string]*atomic.Uint32{}
	for _, topic := range o.Topics {
		turns[topic] = new(atomic.Uint32)
		if byTopic[topic] == nil {
			return fmt.Errorf("no record of the payloads is for the topic %q", topic)
		}
	}
	o.Payload = func(topic, id string) Record {
		return byTopic[topic][int(turns[topic].Add(1)-1)%len(byTopic[topic])].fill(id)
	}
	return nil
}
