package schema_test

import (
	"encoding/json"
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/goccy/go-yaml"
	"github.com/google/go-cmp/cmp"
	"github.com/google/jsonschema-go/jsonschema"

	"github.com/offsetlab/offsetlab/sim/spec/internal/schema"
)

var update = flag.Bool("update", false, "rewrite docs/scenario.schema.json")

func read(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestPublishedSchemaIsCurrent(t *testing.T) {
	const path = "../../../../docs/scenario.schema.json"
	if *update {
		if err := os.WriteFile(path, schema.Schema(), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if diff := cmp.Diff(string(schema.Schema()), string(read(t, path))); diff != "" {
		t.Errorf("run go test ./sim/spec/internal/schema -update (-want +got):\n%s", diff)
	}
}

// validator returns a check of YAML text against the schema.
func validator(t *testing.T) func([]byte) error {
	t.Helper()
	var s jsonschema.Schema
	if err := json.Unmarshal(schema.Schema(), &s); err != nil {
		t.Fatal(err)
	}
	resolved, err := s.Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	return func(text []byte) error {
		var value any
		if err := yaml.Unmarshal(text, &value); err != nil {
			t.Fatal(err)
		}
		return resolved.Validate(value)
	}
}

func TestSchemaAcceptsScenarios(t *testing.T) {
	validate := validator(t)
	paths := []string{"../../testdata/full.yaml"}
	_ = filepath.WalkDir("../../../../scenarios", func(path string, _ fs.DirEntry, err error) error {
		if filepath.Ext(path) == ".yaml" {
			paths = append(paths, path)
		}
		return err
	})
	for _, path := range paths {
		if err := validate(read(t, path)); err != nil {
			t.Errorf("%s: %v", path, err)
		}
	}
}

func TestSchemaRefusesMistakes(t *testing.T) {
	const base = "topics: {orders: 1}\ntraffic: [{records: 1}]\n"
	validate := validator(t)
	if err := validate([]byte(base)); err != nil {
		t.Fatal(err)
	}
	for _, mistake := range []string{
		"fautls: []", "version: 2", "limit: 5", "consumers: [{like: a}]",
		"faults: [{do: crash, at: 1s}]", "faults: [{do: kill, at: 1s, for: 1s}]", "faults: [{do: fail}]",
		"faults: [{do: corrupt, at: 1s, on: sink}]", "faults: [{do: kill, during: commit}]",
		"faults: [{do: kill, after: output, nth: 0}]", "expect: {a: {lost: some}}", "expect: {a: {findings: [late]}}",
	} {
		if validate([]byte(base+mistake)) == nil {
			t.Errorf("accepted %s", mistake)
		}
	}
}
