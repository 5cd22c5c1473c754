package playground

import (
	"bytes"
	"cmp"
	"html/template"
	"io/fs"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/offsetlab/offsetlab"
	"github.com/offsetlab/offsetlab/scenarios"
	"github.com/offsetlab/offsetlab/sim"
	"github.com/offsetlab/offsetlab/sim/config"
)

var pages = sync.OnceValue(func() *template.Template { return template.Must(template.ParseFS(files, "pages.html")) })

// A page is the data of a template in pages.html.
type page struct {
	Title string
	// Section is the link of the masthead that it lies under.
	Section string
	Script  string
	Content any
}

func (p page) serve(w http.ResponseWriter, name string) {
	var text bytes.Buffer
	if err := pages().ExecuteTemplate(&text, name, p); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_, _ = text.WriteTo(w) // the browser has gone
}

type scenarioSet struct {
	Name      string
	Scenarios []scenarios.Entry
}

func servePlayground(w http.ResponseWriter, _ *http.Request) {
	var content struct {
		Sets []scenarioSet
		Keys []config.Key
	}
	for _, entry := range scenarios.Catalogue() {
		if n := len(content.Sets); n == 0 || content.Sets[n-1].Name != entry.Set {
			content.Sets = append(content.Sets, scenarioSet{entry.Set, scenarios.Set(entry.Set)})
		}
	}
	// Short names are the everyday settings.
	content.Keys = slices.SortedFunc(slices.Values(sim.Keys(scenarios.Offered())), func(a, b config.Key) int {
		return cmp.Or(cmp.Compare(strings.Count(a.Name, "spark."), strings.Count(b.Name, "spark.")), cmp.Compare(a.Name, b.Name))
	})
	for i, key := range content.Keys {
		content.Keys[i].About = strings.ReplaceAll(key.About, "`", "")
	}
	page{Title: "Playground", Section: "playground", Script: "playground.js", Content: content}.serve(w, "playground")
}

// serveSource shows a file that is built into the binary. It never reads the disk.
func serveSource(w http.ResponseWriter, r *http.Request) {
	path := r.PathValue("path")
	text, err := fs.ReadFile(offsetlab.Source, path)
	if err != nil {
		http.NotFound(w, r)
		return
	}
	type line struct {
		Number int
		Text   string
	}
	var lines []line
	for text := range strings.Lines(string(text)) {
		lines = append(lines, line{len(lines) + 1, text})
	}
	page{Title: path, Content: lines}.serve(w, "source")
}
