// Package browsertest tries saved pages and the playground in headless
// Chromium, which it finds on PATH or in OFFSETLAB_TEST_BROWSER.
package browsertest

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	cdplog "github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

// patience bounds a wait for the page. Only a failing test uses it up.
const patience = 30 * time.Second

var stopBrowser = func() {}

func TestMain(m *testing.M) {
	defer func() { stopBrowser() }()
	m.Run()
}

func findBrowser() string {
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil && os.Getenv("OFFSETLAB_TEST_BROWSER") == "" {
			return path
		}
	}
	return os.Getenv("OFFSETLAB_TEST_BROWSER")
}

var sharedBrowser = sync.OnceValues(func() (context.Context, error) {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(findBrowser()), chromedp.DisableGPU, chromedp.StartTimeout(time.Minute),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("force-prefers-reduced-motion", true))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, closeBrowser := chromedp.NewContext(allocator)
	stopBrowser = func() { closeBrowser(); stop() }
	return ctx, chromedp.Do(ctx)
})

// A tab fails its test if the page logs anything, or asks for anything from elsewhere.
type tab struct {
	testing.TB
	ctx context.Context
}

// open loads an address. Requests must begin with home.
func open(t testing.TB, home, address string) tab {
	t.Helper()
	if findBrowser() == "" {
		t.Skip("no Chromium on PATH, and OFFSETLAB_TEST_BROWSER is not set")
	}
	shared, err := sharedBrowser()
	if err != nil {
		t.Fatal(err)
	}
	ctx, closeTab := chromedp.NewContext(shared)
	var mu sync.Mutex
	var complaints []string
	if err := chromedp.Listen(ctx, func(event any) {
		mu.Lock()
		defer mu.Unlock()
		if complaint := complaintAbout(event, home); complaint != "" {
			complaints = append(complaints, complaint)
		}
	}); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		closeTab()
		mu.Lock()
		defer mu.Unlock()
		for _, complaint := range complaints {
			t.Error(complaint)
		}
	})
	p := tab{t, ctx}
	p.do(chromedp.EmulateViewport(1280, 800), chromedp.Navigate(address))
	return p
}

func complaintAbout(event any, home string) string {
	switch e := event.(type) {
	case *runtime.EventExceptionThrown:
		return "exception: " + e.ExceptionDetails.Text + " " + e.ExceptionDetails.Exception.Description
	case *runtime.EventConsoleAPICalled:
		return fmt.Sprintf("the page called console.%s", e.Type)
	case *cdplog.EventEntryAdded:
		// The browser logs a 422, which is how the playground tells of a mistake in a scenario.
		if e.Entry.Level == "error" && !strings.Contains(e.Entry.Text, "422") {
			return "console: " + e.Entry.Text
		}
	case *network.EventRequestWillBeSent:
		if url := e.Request.URL; !strings.HasPrefix(url, home) && url != "data:," {
			return "outside request: " + url
		}
	}
	return ""
}

// save writes a page to a file, and returns the file's address and size.
func save(t testing.TB, write func(io.Writer) error) (address string, size int) {
	t.Helper()
	var page bytes.Buffer
	path := filepath.Join(t.TempDir(), "page.html")
	if err := write(&page); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, page.Bytes(), 0o600); err != nil {
		t.Fatal(err)
	}
	return "file:///" + strings.TrimPrefix(filepath.ToSlash(path), "/"), page.Len()
}

func openSaved(t testing.TB, write func(io.Writer) error) tab {
	t.Helper()
	address, _ := save(t, write)
	return open(t, address, address)
}

func (p tab) do(actions ...chromedp.Action[chromedp.Void]) {
	p.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	if err := chromedp.Do(ctx, actions...); err != nil {
		p.Fatal(err)
	}
}

func eval[T any](p tab, format string, args ...any) T {
	p.Helper()
	value, err := chromedp.Run(p.ctx, chromedp.Evaluate[T](fmt.Sprintf(format, args...), chromedp.EvalAwaitPromise))
	if err != nil {
		p.Fatal(err)
	}
	return value
}

// until waits for a JavaScript expression to hold. If it never does, it shows the value of another.
func (p tab) until(condition, shown string) {
	p.Helper()
	if _, err := chromedp.Run(p.ctx, chromedp.Poll[chromedp.Void](condition,
		chromedp.WithPollingInterval(10*time.Millisecond), chromedp.WithPollingTimeout(patience))); err != nil {
		p.Fatalf("%s: %v; got %s", condition, err, eval[string](p, "String(%s)", shown))
	}
}

// shows waits until the first element that matches has each text, white space aside.
func (p tab) shows(selector string, texts ...string) {
	p.Helper()
	got := fmt.Sprintf(`(e => e?.value || e?.innerText)(document.querySelector(%q))?.replace(/\s+/g, " ")`, selector)
	for _, text := range texts {
		p.until(fmt.Sprintf("%s?.includes(%q)", got, text), got)
	}
}

func (p tab) has(count int, selector string) {
	p.Helper()
	got := fmt.Sprintf("document.querySelectorAll(%q).length", selector)
	p.until(fmt.Sprintf("%s === %d", got, count), got)
}

// at scrolls to an element, and returns the point at a share of its width.
func (p tab) at(selector string, share float64) (x, y float64) {
	p.Helper()
	p.until(fmt.Sprintf("document.querySelector(%q)?.checkVisibility()", selector), "document.body.innerText")
	point := eval[[2]float64](p, `(e => {
		e.scrollIntoView({block: "center"});
		const box = e.getBoundingClientRect();
		return [box.left + %f * box.width, box.top + box.height / 2];
	})(document.querySelector(%q))`, share, selector)
	return point[0], point[1]
}

func (p tab) clickAt(selector string, share float64) {
	p.Helper()
	p.do(chromedp.MouseClickXY(p.at(selector, share)))
}

func (p tab) click(selector string) {
	p.Helper()
	p.clickAt(selector, 0.5)
}

func (p tab) press(selector, keys string) {
	p.Helper()
	p.do(chromedp.Focus(chromedp.CSS(selector)), chromedp.KeyEvent(keys))
}

func (p tab) mouseDown(x, y float64) {
	p.Helper()
	p.do(chromedp.MouseEvent(chromedp.MousePressed, x, y, chromedp.ButtonLeft, chromedp.ClickCount(1)))
}

func (p tab) mouseMove(x, y float64) {
	p.Helper()
	p.do(chromedp.MouseEvent(chromedp.MouseMoved, x, y, chromedp.ButtonLeft))
}

func (p tab) mouseUp(x, y float64) {
	p.Helper()
	p.do(chromedp.MouseEvent(chromedp.MouseReleased, x, y, chromedp.ButtonLeft, chromedp.ClickCount(1)))
}

// download clicks a button, and returns the path of the file that it saves.
func (p tab) download(selector, name string) string {
	p.Helper()
	dir := p.TempDir()
	if _, err := chromedp.CallBrowser(p.ctx, browser.SetDownloadBehavior,
		browser.SetDownloadBehaviorParams{Behavior: browser.SetDownloadBehaviorBehaviorAllow, DownloadPath: dir}); err != nil {
		p.Fatal(err)
	}
	p.click(selector)
	for began := time.Now(); time.Since(began) < patience; time.Sleep(10 * time.Millisecond) {
		if file, err := os.Stat(filepath.Join(dir, name)); err == nil && file.Size() > 0 {
			return filepath.Join(dir, name)
		}
	}
	p.Fatalf("%s was not downloaded", name)
	return ""
}

// fitsAPhone checks that the page needs no sideways scrolling.
func (p tab) fitsAPhone() {
	p.Helper()
	p.do(chromedp.EmulateViewport(360, 740))
	if width := eval[int](p, "document.documentElement.scrollWidth"); width > 360 {
		p.Errorf("the page is %d px wide on a screen of 360", width)
	}
}

// markup would run, fetch or end a script if a page parsed it.
const markup = `</script><script>window.ran = 1</script><img src=x onerror='window.ran = 1'><!--`

func (p tab) ranNoMarkup() {
	p.Helper()
	if eval[bool](p, `"ran" in window || document.querySelector("main img, main script") !== null`) {
		p.Error("a user's text was read as markup")
	}
}

func row(consumer string) string { return fmt.Sprintf(".row[data-consumer=%q] ", consumer) }
