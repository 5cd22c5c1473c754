// Package html writes results as single pages that need no server and make
// no requests. It adds no dependency to those of package sim.
//
// Go reduces a result to data of bounded size, and the modules in assets draw it.
package html

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"html/template"
	"io"
	"io/fs"
	"regexp"
	"strings"
	"sync"
)

//go:embed assets page.html
var files embed.FS

// Assets holds the style sheets and JavaScript modules that draw results, for
// a server that shows them in pages of its own.
func Assets() fs.FS {
	assets, _ := fs.Sub(files, "assets") // the name is valid
	return assets
}

var templates = sync.OnceValue(func() *template.Template { return template.Must(template.ParseFS(files, "page.html")) })

type shell struct {
	Title      string
	Body       template.HTML
	Data       any
	Style      template.CSS
	Script     template.JS
	ScriptHash string
}

// Page puts a heading and a body in the frame and theme of every report. The
// body may hold inline SVG and styles, but no script will run. It can use the
// classes and colours of assets/theme.css.
func Page(w io.Writer, title string, body template.HTML) error {
	return templates().ExecuteTemplate(w, "page", shell{Title: title, Body: body, Style: template.CSS(join("theme.css"))})
}

// A Section is a heading over a table, a file's text, or both.
type Section struct {
	Heading string
	Headers []string
	Rows    [][]string
	Text    string
}

// Document writes a page of plain tables and text.
func Document(w io.Writer, title string, sections ...Section) error {
	var body strings.Builder
	if err := templates().ExecuteTemplate(&body, "sections", sections); err != nil {
		return err
	}
	return Page(w, title, template.HTML(body.String()))
}

// moduleSyntax matches what must go for modules to be joined into one. Their
// top-level names are distinct, and each import takes one line.
var moduleSyntax = regexp.MustCompile(`(?m)^(import .*\n|export )`)

// drawn writes a page whose script draws data.
func drawn(w io.Writer, title string, data any) error {
	// The entry point comes last, since it uses the others' constants.
	script := moduleSyntax.ReplaceAllString(join("*.js")+join("start/report.js"), "")
	hash := sha256.Sum256([]byte(script))
	return templates().ExecuteTemplate(w, "page", shell{Title: title, Data: data, Style: template.CSS(join("theme.css") + join("timeline.css")),
		Script: template.JS(script), ScriptHash: base64.StdEncoding.EncodeToString(hash[:])})
}

// join concatenates the assets that match a pattern.
func join(pattern string) string {
	var all strings.Builder
	names, _ := fs.Glob(Assets(), pattern) // the pattern is valid
	for _, name := range names {
		text, _ := fs.ReadFile(Assets(), name) // it was just listed
		all.Write(text)
	}
	return all.String()
}
