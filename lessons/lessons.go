// Package lessons holds the text of the workshop.
package lessons

import (
	"embed"
	"io/fs"
	"strings"
)

//go:embed [0-9][0-9]-*.md
var files embed.FS

// A Lesson is one page of the workshop.
type Lesson struct {
	// Slug is its file's name without ".md", such as "01-offsets". Lessons link to each other as SLUG.md, and to code
	// as ../PATH, where PATH is a file of [github.com/offsetlab/offsetlab.Source].
	Slug string
	// Title is its first heading.
	Title string
	// Markdown is the whole page, the heading included.
	Markdown string
}

// All lists the lessons in the order in which they are taught.
func All() []Lesson {
	names, _ := fs.Glob(files, "*.md") // the pattern is valid
	all := make([]Lesson, len(names))
	for i, name := range names {
		text, _ := files.ReadFile(name) // it was just listed
		heading, _, _ := strings.Cut(string(text), "\n")
		all[i] = Lesson{Slug: strings.TrimSuffix(name, ".md"), Title: strings.TrimPrefix(heading, "# "), Markdown: string(text)}
	}
	return all
}
