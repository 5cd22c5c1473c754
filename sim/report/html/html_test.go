package html_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/offsetlab/offsetlab/scenarios"
	"github.com/offsetlab/offsetlab/sim"
	"github.com/offsetlab/offsetlab/sim/report/html"
	"github.com/offsetlab/offsetlab/sim/spec"
)

// Package browsertest tries the pages in a browser.

func TestAMillionRecordsGiveASmallPageWithNoSecret(t *testing.T) {
	s, err := spec.Parse("big.yaml", []byte(`
topics: {orders: 3}
traffic: [{records: 1000000, size: 20, at: 1s, over: 60s}]
config: {record.cost: 1us, ssl.key.password: hunter2, group.instance.id: hunter2}
consumers: [direct-auto]
faults: [{do: kill, at: 23500ms}]`))
	if err != nil {
		t.Fatal(err)
	}
	r, err := sim.Run(t.Context(), s, scenarios.Consumers(), sim.Options{})
	if err != nil {
		t.Fatal(err)
	}
	var page strings.Builder
	if err := html.Run(&page, r); err != nil {
		t.Fatal(err)
	}
	if page.Len() > 150_000 || !strings.Contains(page.String(), `"produced":1000000`) {
		t.Errorf("want a million records in under 150 kB, got %d bytes", page.Len())
	}
	if strings.Contains(page.String(), "hunter2") {
		t.Error("the page holds the value of a setting that no consumer declares")
	}
}

func TestADocumentKeepsTextAsText(t *testing.T) {
	const markup = "<script>"
	var page strings.Builder
	if err := html.Document(&page, markup, html.Section{Heading: markup, Headers: []string{markup}, Rows: [][]string{{markup}}, Text: markup}); err != nil {
		t.Fatal(err)
	}
	if text := page.String(); strings.Contains(text, markup) || strings.Count(text, "&lt;script&gt;") != 6 {
		t.Error(text)
	}
}

func TestPagesAddNoDependencyToAUsersTests(t *testing.T) {
	modules := func(pkg string) []string {
		out, err := exec.Command("go", "list", "-deps", "-f", "{{with .Module}}{{.Path}}{{end}}", pkg).Output()
		if err != nil {
			t.Fatal(err)
		}
		return strings.Fields(string(out))
	}
	needed := modules("../..")
	for _, module := range modules(".") {
		if !slices.Contains(needed, module) {
			t.Errorf("package html adds %s", module)
		}
	}
}
