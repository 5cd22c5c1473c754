package main

import (
	"fmt"
	"os"
	"time"

	"github.com/charmbracelet/x/term"
)

// A progress is one line on stderr that is rewritten as work goes on. It
// prints nothing unless stderr is a terminal.
type progress struct {
	onTerminal bool
	shown      time.Time
}

func newProgress() *progress { return &progress{onTerminal: term.IsTerminal(os.Stderr.Fd())} }

const clearLine = "\r\x1b[K"

func (p *progress) show(format string, args ...any) {
	if p.onTerminal && time.Since(p.shown) > 100*time.Millisecond {
		p.shown = time.Now()
		fmt.Fprintf(os.Stderr, clearLine+format, args...)
	}
}

func (p *progress) clear() {
	if !p.shown.IsZero() {
		fmt.Fprint(os.Stderr, clearLine)
	}
}
