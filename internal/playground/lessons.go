package playground

import (
	"html/template"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/spf13/pflag"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/util"

	"github.com/offsetlab/offsetlab/lessons"
	"github.com/offsetlab/offsetlab/scenarios"
	"github.com/offsetlab/offsetlab/sim/spec"
)

func serveLessons(w http.ResponseWriter, _ *http.Request) {
	page{Title: "Lessons", Section: "lessons", Content: lessons.All()}.serve(w, "lessons")
}

func serveLesson(w http.ResponseWriter, r *http.Request) {
	all := lessons.All()
	i := slices.IndexFunc(all, func(l lessons.Lesson) bool { return l.Slug+".md" == r.PathValue("file") })
	if i < 0 {
		http.NotFound(w, r)
		return
	}
	content, err := renderLesson(all[i].Markdown)
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	page{Title: all[i].Title, Section: "lessons", Script: "lesson.js", Content: content}.serve(w, "lesson")
}

// renderLesson leaves out raw HTML and links that would run a script.
func renderLesson(markdown string) (template.HTML, error) {
	var out strings.Builder
	err := goldmark.New(goldmark.WithExtensions(extension.Table), goldmark.WithParserOptions(parser.WithAutoHeadingID()),
		goldmark.WithRendererOptions(renderer.WithNodeRenderers(util.Prioritized(codeBlocks{}, 0)))).Convert([]byte(markdown), &out)
	return template.HTML(out.String()), err
}

// codeBlocks follows a `run` command with a live figure, and a scenario with a link to the playground.
type codeBlocks struct{}

type codeBlock struct {
	Text    string
	Figures []figure
	Link    template.URL
}

type figure struct {
	Link template.URL
	// InFull opens every consumer's lanes and offsets.
	InFull bool
}

func (codeBlocks) RegisterFuncs(r renderer.NodeRendererFuncRegisterer) {
	r.Register(ast.KindFencedCodeBlock, func(w util.BufWriter, source []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		block := codeBlock{Text: string(node.Lines().Value(source))}
		switch string(node.(*ast.FencedCodeBlock).Language(source)) {
		case "console":
			for line := range strings.Lines(block.Text) {
				if f, ok := figureOf(line); ok {
					block.Figures = append(block.Figures, f)
				}
			}
		case "yaml":
			if _, err := spec.Parse("", []byte(block.Text)); err == nil {
				block.Link = linkTo(url.Values{fieldYAML: {block.Text}})
			}
		}
		return ast.WalkContinue, pages().ExecuteTemplate(w, "code", block)
	})
}

func linkTo(fields url.Values) template.URL { return template.URL("/#" + fields.Encode()) }

// figureOf reads a line such as "$ offsetlab run driver-kill --set sink=upsert".
func figureOf(line string) (f figure, ok bool) {
	arguments, ok := strings.CutPrefix(line, "$ offsetlab run ")
	if !ok {
		return f, false
	}
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.Usage = func() {}
	consumers, set, seed := flags.StringSlice("consumer", nil, ""), flags.StringArray("set", nil, ""), flags.StringArray("seed", nil, "")
	flags.BoolVar(&f.InFull, "timeline", false, "")
	// These change no result. With any other flag, the figure could differ from the text.
	flags.Bool("settings", false, "")
	flags.Bool("events", false, "")
	flags.Bool("json", false, "")
	flags.String("html", "", "")
	flags.String("store", "", "")
	if flags.Parse(strings.Fields(strings.ReplaceAll(arguments, `"`, ""))) != nil {
		return f, false
	}
	f.Link = linkTo(url.Values{fieldScenario: {flags.Arg(0)}, fieldConsumer: *consumers, fieldSet: *set, fieldSeed: *seed})
	_, ok = scenarios.Find(flags.Arg(0))
	return f, ok
}
