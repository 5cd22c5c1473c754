package spec

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
)

// decodeInto fills what pointer points to. Errors call the node what. Only
// types are checked here: the rest is left to Validate, which Go literals share.
func (o *Origin) decodeInto(pointer any, n *node, what string) error {
	return o.decode(reflect.ValueOf(pointer).Elem(), n, what)
}

func (o *Origin) decode(v reflect.Value, n *node, what string) error {
	switch target := v.Addr().Interface().(type) {
	case *Expectation:
		return o.decodeExpectation(target, n)
	case *Consumer:
		if n.shape == scalar {
			target.Name = n.text
			return nil
		}
	}
	switch v.Kind() {
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		return o.decode(v.Elem(), n, what)
	case reflect.Struct:
		return o.decodeStruct(v, n, what)
	case reflect.Slice:
		return o.decodeList(v, n, what)
	case reflect.Map:
		return o.decodeMap(v, n, what)
	}
	if n.shape > scalar {
		return o.errorf(n.position, "%s cannot be %v; write a single value", what, n)
	}
	if err := setScalar(v, n.text); err != nil {
		return o.errorf(n.position, "%s cannot be %v; %w", what, n, err)
	}
	return nil
}

// wrongShape does not quote the node, which may be a setting with its value.
func (o *Origin) wrongShape(t reflect.Type, n *node, what string) error {
	found := "a single value"
	if n.shape != scalar {
		found = n.String()
	}
	return o.errorf(n.position, "%s cannot be %s; write it like %s", what, found, examples[t])
}

func (o *Origin) decodeList(v reflect.Value, n *node, what string) error {
	if n.shape != list && n.shape != null {
		return o.wrongShape(v.Type(), n, what)
	}
	for i, item := range n.items {
		v.Set(reflect.Append(v, reflect.Zero(v.Type().Elem())))
		if err := o.decode(v.Index(i), item, "an entry of "+what); err != nil {
			return err
		}
	}
	return nil
}

func (o *Origin) decodeMap(v reflect.Value, n *node, what string) error {
	if n.shape != mapping && n.shape != null {
		return o.wrongShape(v.Type(), n, what)
	}
	if len(n.pairs) > 0 {
		v.Set(reflect.MakeMap(v.Type()))
	}
	for _, p := range n.pairs {
		value := reflect.New(v.Type().Elem()).Elem()
		if v.Type() == reflect.TypeFor[Config]() {
			value.SetString(settingText(p.value))
		} else if err := o.decode(value, p.value, fmt.Sprintf("%.60q in %s", p.key.text, what)); err != nil {
			return err
		}
		v.SetMapIndex(reflect.ValueOf(p.key.text), value)
	}
	return nil
}

func (o *Origin) decodeStruct(v reflect.Value, n *node, what string) error {
	if n.shape != mapping {
		return o.wrongShape(v.Type(), n, what)
	}
	fields := fieldsOf[v.Type()]
	for _, p := range n.pairs {
		if n == o.root && p.key.text == "version" {
			continue
		}
		i := slices.IndexFunc(fields, func(f field) bool { return f.name == p.key.text })
		if i < 0 {
			return o.errorf(p.key.position, "unknown field %.60q in %s; %s", hideValue(p.key.text), what, suggestField(v.Type(), p))
		}
		f := fields[i]
		if err := o.decode(v.Field(f.index), p.value, f.name); err != nil {
			return err
		}
		if f.nonzero && v.Field(f.index).IsZero() {
			return o.errorf(p.value.position, "%s cannot be 0; write more than 0", f.name)
		}
	}
	return nil
}

func suggestField(in reflect.Type, p pair) string {
	switch key := p.key.text; {
	case in == reflect.TypeFor[Fault]() && key == "step":
		if n, err := ParseInt(p.value.text); err == nil {
			return fmt.Sprintf("write {before: step, nth: %d}", n)
		}
		return "name the step in before or after, as in {before: commit, nth: 2}"
	case in == reflect.TypeFor[Scenario]() && key == "name":
		return "a scenario is named after its file, so remove it"
	case in == reflect.TypeFor[Traffic]() && key == "rate":
		return "give records and over, as in {records: 600, at: 0s, over: 60s}"
	case strings.Contains(key, "."):
		return "settings go under config"
	}
	var names []string
	for _, f := range fieldsOf[in] {
		names = append(names, f.name)
	}
	if in == reflect.TypeFor[Scenario]() {
		names = append(names, "version")
	}
	return suggestWord(p.key.text, names)
}

func setScalar(v reflect.Value, text string) error {
	switch v.Interface().(type) {
	case string:
		v.SetString(text)
	case time.Duration:
		d, err := ParseDuration(text)
		if n, notBare := ParseInt(text); err != nil && notBare == nil {
			return fmt.Errorf("add a unit, as in %ds or %dms", n, n)
		}
		v.SetInt(int64(d))
		return err
	case int, int64:
		n, err := ParseInt(text)
		if v.OverflowInt(n) {
			return errTooLarge
		}
		v.SetInt(n)
		return err
	case float64:
		x, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
		if err != nil {
			return errors.New("write a number such as 0.8")
		}
		v.SetFloat(x)
	default:
		if keyword(text) == "" {
			return errors.New("give it a value, or leave it out")
		}
		v.SetString(keyword(text))
	}
	return nil
}

// keyword puts an enum value in lower case. The name of a point keeps its case.
func keyword(text string) string {
	word, name, found := strings.Cut(strings.TrimSpace(text), ":")
	if found {
		return strings.ToLower(word) + ":" + name
	}
	return strings.ToLower(word)
}

func (o *Origin) decodeExpectation(e *Expectation, n *node) error {
	if n.shape != mapping {
		return o.wrongShape(reflect.TypeFor[Expectation](), n, "an expectation")
	}
	for _, p := range n.pairs {
		switch name := p.key.text; {
		case name == "verdict":
			e.Verdict = keyword(p.value.text)
			if e.Verdict == "" {
				return o.errorf(p.value.position, "verdict cannot be %v; %s", p.value, Suggest("", VerdictNames()))
			}
		case name == "findings":
			if p.value.shape != list {
				return o.wrongShape(reflect.TypeFor[[]string](), p.value, name)
			}
			e.Findings = []string{}
			for _, item := range p.value.items {
				e.Findings = append(e.Findings, keyword(item.text))
			}
		case slices.Contains(CountNames(), name):
			bound, ok := parseBound(p.value.text)
			if !ok {
				return o.errorf(p.value.position, `%s cannot be %v; write a number, or a comparison such as ">0" or "<=10"`, name, p.value)
			}
			if e.Counts == nil {
				e.Counts = map[string]Bound{}
			}
			e.Counts[name] = bound
		default:
			return o.errorf(p.key.position, "unknown field %.60q in an expectation; %s", hideValue(name), suggestWord(name, append(CountNames(), "verdict", "findings")))
		}
	}
	return nil
}

func parseBound(text string) (Bound, bool) {
	text = strings.TrimSpace(text)
	number := strings.TrimLeft(text, "=!<>")
	n, err := ParseInt(number)
	return Bound{Op: strings.Replace(text[:len(text)-len(number)], "==", "=", 1), N: n}, err == nil
}

// settingText gives a setting's value as Spark or Kafka would be given it.
func settingText(n *node) string {
	switch n.shape {
	case mapping:
		return string(appendJSON(nil, n))
	case list:
		items := make([]string, len(n.items))
		for i, item := range n.items {
			items[i] = settingText(item)
		}
		return strings.Join(items, ",")
	}
	return n.text
}

// appendJSON keeps the order of keys, and the text of numbers.
func appendJSON(b []byte, n *node) []byte {
	switch {
	case n.shape == null:
		return append(b, "null"...)
	case n.shape == scalar && !n.quoted && json.Valid([]byte(n.text)):
		return append(b, n.text...)
	case n.shape == scalar:
		text, _ := json.Marshal(n.text)
		return append(b, text...)
	}
	brackets := "{}"
	if n.shape == list {
		brackets = "[]"
	}
	b = append(b, brackets[0])
	for i := range max(len(n.items), len(n.pairs)) {
		if i > 0 {
			b = append(b, ',')
		}
		if n.shape == list {
			b = appendJSON(b, n.items[i])
		} else {
			key, _ := json.Marshal(n.pairs[i].key.text)
			b = appendJSON(append(append(b, key...), ':'), n.pairs[i].value)
		}
	}
	return append(b, brackets[1])
}
