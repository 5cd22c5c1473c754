package playground

import (
	"context"
	"html"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/offsetlab/offsetlab/lessons"
)

func get(h http.Handler, path string) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	h.ServeHTTP(w, httptest.NewRequest(http.MethodGet, "http://localhost"+path, nil))
	return w
}

// No socket is opened: the request only claims to have arrived at 192.0.2.7.
func TestOnlyItsOwnHostsAndPagesAreAnswered(t *testing.T) {
	h := Handler("Teacher.local:7070")
	arrived := context.WithValue(t.Context(), http.LocalAddrContextKey, &net.TCPAddr{IP: net.ParseIP("192.0.2.7"), Port: 7070})
	for _, c := range []struct {
		host, origin string
		want         int
	}{
		{"localhost:7070", "http://localhost:7070", 200},
		{"127.0.0.1:7070", "", 200},
		{"[::1]:7070", "http://[::1]:7070", 200},
		{"teacher.local:7070", "http://teacher.local:7070", 200},
		{"192.0.2.7:7070", "http://192.0.2.7:7070", 200},
		{"192.0.2.8:7070", "", 403},
		{"other.example:7070", "http://other.example:7070", 403},
		{"localhost.example", "", 403},
		{"", "", 403},
		{"localhost:7070", "http://other.example", 403},
		{"localhost:7070", "http://localhost:3000", 403},
		{"localhost:7070", "null", 403},
	} {
		for path, method := range map[string]string{"/": http.MethodGet, "/api/run": http.MethodPost} {
			w, r := httptest.NewRecorder(), httptest.NewRequestWithContext(arrived, method, path, strings.NewReader(yamlForm(small)))
			r.Host = c.host
			r.Header.Set("Origin", c.origin)
			if h.ServeHTTP(w, r); w.Code != c.want || !strings.Contains(w.Header().Get("Content-Security-Policy"), "default-src 'none'") {
				t.Errorf("%s with Host %q and Origin %q: got %d %v, want %d", path, c.host, c.origin, w.Code, w.Header(), c.want)
			}
		}
	}
}

func TestSourceComesFromTheBinaryAndNeverFromTheDisk(t *testing.T) {
	h := Handler()
	if w := get(h, "/direct/source.go"); !strings.Contains(w.Body.String(), "package direct") {
		t.Errorf("%d %.200s", w.Code, w.Body)
	}
	// The first three exist, seen from the test's own folder.
	for _, path := range []string{"/server.go", "/..%2f..%2fgo.mod", "/internal/playground/assets/..%2fpages.html", "/direct", "/lessons/none.md"} {
		if w := get(h, path); w.Code != http.StatusNotFound {
			t.Errorf("%s: %d", path, w.Code)
		}
	}
}

func TestEveryLinkAndFigureOfEveryLessonWorks(t *testing.T) {
	h, href := Handler(), regexp.MustCompile(`href="([^"]+)"`)
	for _, lesson := range lessons.All() {
		address := &url.URL{Path: "/lessons/" + lesson.Slug + ".md"}
		page := get(h, address.Path).Body.String()
		if got, want := strings.Count(page, "<figure"), strings.Count(lesson.Markdown, "\n$ offsetlab run "); !strings.Contains(page, "<h1") || got != want {
			t.Errorf("%s has %d figures for %d commands", lesson.Slug, got, want)
		}
		for _, match := range href.FindAllStringSubmatch(page, -1) {
			link := html.UnescapeString(match[1])
			if state, ok := strings.CutPrefix(link, "/#"); ok {
				ask(t, state)
			} else if target, err := address.Parse(link); err != nil || target.Scheme == "" && get(h, target.Path).Code != http.StatusOK {
				t.Errorf("%s: the link to %s is broken", lesson.Slug, link)
			}
		}
	}
}

func TestFiguresFollowTheirCommands(t *testing.T) {
	for line, want := range map[string]*figure{
		`$ offsetlab run driver-kill --consumer=a,b --set "sink=upsert" --timeline`: {"/#consumer=a&consumer=b&scenario=driver-kill&set=sink%3Dupsert", true},
		"$ offsetlab run --seed 2 no-fault --store sqlite:x.db\n":                   {"/#scenario=no-fault&seed=2", false},
		"$ offsetlab run driver-kill --conf job.conf":                               nil,
		"$ offsetlab run task.yaml":                                                 nil,
		"$ offsetlab explore driver-kill":                                           nil,
	} {
		var got *figure
		if f, ok := figureOf(line); ok {
			got = &f
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", line, diff)
		}
	}
}

func TestALessonRunsNoMarkupOfItsOwn(t *testing.T) {
	page, err := renderLesson("<script>1</script>\n\n[a](javascript:1)\n\n```console\n<script>\n```\n")
	if text := string(page); err != nil || strings.Contains(text, "<script") || strings.Contains(text, "javascript:") || !strings.Contains(text, "&lt;script") {
		t.Errorf("%v: %s", err, text)
	}
}
