// Package schema describes the scenario file in JSON Schema, for editors.
//
// It offers the plain way to write each value. spec.Parse also takes other
// letter case and quoted numbers, and checks what a schema cannot.
package schema

import (
	"encoding/json"
	"reflect"
	"strings"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/offsetlab/offsetlab/sim/spec"
)

type node = jsonschema.Schema

// Schema returns the text of docs/scenario.schema.json.
func Schema() []byte {
	root := of(reflect.TypeFor[spec.Scenario]())
	root.Schema, root.Title = "http://json-schema.org/draft-07/schema#", "offsetlab scenario"
	root.Required = []string{"topics", "traffic"}
	root.Properties["version"] = &node{Description: "The version of the file format.", Enum: []any{spec.Version}}
	data, err := json.MarshalIndent(root, "", "  ")
	if err != nil {
		panic(err) // The input is fixed, and a test marshals it.
	}
	return append(data, '\n')
}

func of(t reflect.Type) *node {
	switch reflect.Zero(t).Interface().(type) {
	case time.Duration:
		return &node{AnyOf: []*node{{Type: "string", Pattern: `^(0|([0-9.]+ *[a-zA-Zµ]+ *)+)$`}, {Enum: []any{0}}}}
	case spec.Action:
		return enum(spec.Actions()...)
	case spec.Step:
		return &node{AnyOf: []*node{enum(spec.Steps()...), {Type: "string", Pattern: "^" + spec.PointPrefix + "."}}}
	case spec.Target:
		return enum(spec.TargetDriver, spec.TargetExecutor)
	case spec.Part:
		_, _, parts := spec.Fail.Syntax()
		return enum(parts...)
	case spec.Transaction:
		return enum(spec.Commit, spec.Abort)
	case spec.Config:
		return &node{Type: "object"}
	case spec.Traffic:
		return object(t, "records")
	case spec.Consumer:
		return &node{AnyOf: []*node{{Type: "string"}, object(t, "name")}}
	case spec.Fault:
		return fault(object(t, "do"))
	case spec.Expectation:
		return expectation()
	case int:
		return &node{Type: "integer", Minimum: new(0.0)}
	case int64:
		return &node{Type: "integer"}
	case float64:
		return &node{Type: "number", Minimum: new(0.0), ExclusiveMaximum: new(1.0)}
	case string:
		return &node{Type: "string"}
	}
	switch t.Kind() {
	case reflect.Pointer:
		return of(t.Elem())
	case reflect.Slice:
		return &node{Type: "array", Items: of(t.Elem())}
	case reflect.Map:
		return &node{Type: "object", AdditionalProperties: of(t.Elem())}
	}
	return object(t)
}

func enum[T ~string](values ...T) *node {
	n := &node{}
	for _, v := range values {
		n.Enum = append(n.Enum, string(v))
	}
	return n
}

func closedObject() *node {
	return &node{Type: "object", Properties: map[string]*node{}, AdditionalProperties: &node{Not: &node{}}}
}

func object(t reflect.Type, required ...string) *node {
	n := closedObject()
	n.Required = required
	for field := range t.Fields() {
		name, nonzero := strings.CutSuffix(field.Tag.Get("spec"), ",nonzero")
		if name == "" {
			continue
		}
		property := of(field.Type)
		property.Description = descriptions[t.Name()+"."+field.Name]
		if nonzero && property.Type == "integer" {
			property.Minimum = new(1.0)
		}
		n.Properties[name] = property
	}
	return n
}

// fault narrows the fields to those of each action.
func fault(n *node) *node {
	n.Properties["during"].AnyOf, n.Properties["during"].Enum = nil, enum(spec.StepOutput).Enum
	for _, action := range spec.Actions() {
		fields, required, parts := action.Syntax()
		then := &node{PropertyNames: &node{Pattern: "^(do|at|before|after|during|nth|records|" + strings.Join(fields, "|") + ")$"}}
		if required != "" {
			then.Required = []string{required}
		}
		if parts != nil {
			then.Properties = map[string]*node{"on": enum(parts...)}
		}
		is := &node{Properties: map[string]*node{"do": enum(action)}, Required: []string{"do"}}
		n.AllOf = append(n.AllOf, &node{If: is, Then: then})
	}
	return n
}

func expectation() *node {
	n := closedObject()
	for _, count := range spec.CountNames() {
		n.Properties[count] = &node{Types: []string{"integer", "string"}, Minimum: new(0.0), Pattern: `^(==?|!=|<=?|>=?)? *[0-9_]+$`}
	}
	n.Properties["verdict"] = enum(spec.VerdictNames()...)
	n.Properties["findings"] = &node{Type: "array", Items: enum(spec.FindingNames()...), Description: "The exact set of finding kinds."}
	return n
}
