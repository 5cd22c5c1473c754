package harness

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync/atomic"
)

// A Template is a record in which {id} stands for the id. So does an id of all
// zeros, which suits encodings that state a field's length.
type Template struct {
	// Topic is empty for a template that fits every topic.
	Topic string
	Record
}

// ParseTemplates reads JSON Lines with the fields topic, key, value and headers.
// The last three also come with the suffix _base64.
func ParseTemplates(text []byte) (templates []Template, err error) {
	for i, line := range slices.Collect(bytes.Lines(text)) {
		if line = bytes.TrimSpace(line); len(line) == 0 {
			continue
		}
		t, err := parseTemplate(line)
		if err != nil {
			return nil, fmt.Errorf(`line %d: %w; want one record to a line, as in {"key": "a", "value": {"id": "{id}"}}`, i+1, err)
		}
		templates = append(templates, t)
	}
	if len(templates) == 0 {
		return nil, errors.New("it holds no record")
	}
	return templates, nil
}

func parseTemplate(line []byte) (Template, error) {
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
		return Template{}, err
	case decoder.InputOffset() < int64(len(line)):
		return Template{}, errors.New("something follows the record")
	case fields.Key != nil && fields.KeyBase64 != nil || fields.Value != nil && fields.ValueBase64 != nil:
		return Template{}, errors.New("a field is given both as text and in base64")
	}
	t := Template{fields.Topic, Record{Key: content(fields.Key, fields.KeyBase64), Value: content(fields.Value, fields.ValueBase64)}}
	for _, name := range slices.Sorted(maps.Keys(fields.Headers)) {
		t.Headers = append(t.Headers, Header{name, []byte(fields.Headers[name])})
	}
	for _, name := range slices.Sorted(maps.Keys(fields.HeadersBase64)) {
		t.Headers = append(t.Headers, Header{name, fields.HeadersBase64[name]})
	}
	return t, nil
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

func (t Template) fill(id, blank string) Record {
	replacer := strings.NewReplacer("{id}", id, blank, id)
	fill := func(data []byte) []byte {
		if data == nil {
			return nil
		}
		return []byte(replacer.Replace(string(data)))
	}
	r := Record{Key: fill(t.Key), Value: fill(t.Value)}
	for _, h := range t.Headers {
		r.Headers = append(r.Headers, Header{h.Key, fill(h.Value)})
	}
	return r
}

// useTemplates makes a Payload that takes each topic's templates in turn.
func (o *Options) useTemplates() error {
	format, byTopic := formats[o.IDs], map[string][]Template{}
	for i, t := range o.Templates {
		probe := format.text(firstSerial)
		if filled := t.fill(probe, format.blank); !strings.Contains(fmt.Sprintf("%s", filled), probe) {
			return fmt.Errorf("record %d of the payloads has no place for an id; put {id} or %s in it", i+1, format.blank)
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
		if turns[topic] = new(atomic.Uint32); byTopic[topic] == nil {
			return fmt.Errorf("no record of the payloads is for the topic %q", topic)
		}
	}
	o.Payload = func(topic, id string) Record {
		return byTopic[topic][int(turns[topic].Add(1)-1)%len(byTopic[topic])].fill(id, format.blank)
	}
	return nil
}
