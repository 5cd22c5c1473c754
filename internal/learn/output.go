package learn

import (
	"regexp"
	"slices"
	"strings"
)

// shownLines bounds each piece of a program's output in a verdict.
const shownLines = 12

// A tail keeps the end of what is written to it.
type tail struct{ data []byte }

func (t *tail) Write(p []byte) (int, error) {
	const kept = 256 << 10
	t.data = append(t.data, p...)
	if len(t.data) > 2*kept {
		t.data = slices.Clone(t.data[len(t.data)-kept:])
	}
	return len(p), nil
}

func (t *tail) String() string { return string(t.data) }

func splitLines(text string) []string { return strings.Split(strings.TrimRight(text, "\r\n"), "\n") }

func firstLines(text string, n int) string {
	lines := splitLines(text)
	return strings.Join(lines[:min(n, len(lines))], "\n")
}

func lastLines(text string, n int) string {
	lines := splitLines(text)
	return strings.Join(lines[max(0, len(lines)-n):], "\n")
}

// compilerErrors leaves out of a failed build's output what is about the grader's own test.
func compilerErrors(output string) string {
	var lines []string
	for _, line := range splitLines(output) {
		switch {
		case strings.HasPrefix(line, "# "), strings.HasPrefix(line, "FAIL"), strings.HasPrefix(line, "go: downloading"):
		case strings.Contains(line, "grade_test.go:"):
			lines = append(lines, "the package must not be main, and must have: func Consume(ctx context.Context, env *simtest.Env) error")
		default:
			lines = append(lines, line)
		}
	}
	if len(lines) == 0 {
		return "the build failed\n" + output
	}
	return firstLines(strings.Join(slices.Compact(lines), "\n"), shownLines)
}

var crashStart = regexp.MustCompile(`(?m)^(panic|fatal error): `)

// splitCrash parts a process's output where Go begins to report its death.
func splitCrash(output string) (before, crash string) {
	if at := crashStart.FindStringIndex(output); at != nil {
		return output[:at[0]], output[at[0]:]
	}
	return output, ""
}

var studentFrame = regexp.MustCompile(`(?m)^\t` + regexp.QuoteMeta(workspaceModule) + `/(` + exercisesDir + `/\S+)`)

// studentFrames cuts a stack trace down to the lines of the student's own code, if it has any.
func studentFrames(text string) string {
	var frames []string
	for _, match := range studentFrame.FindAllStringSubmatch(text, -1) {
		frames = append(frames, "at "+match[1])
	}
	if len(frames) > 0 {
		text = strings.Join(slices.Compact(frames), "\n")
	}
	return firstLines(text, shownLines)
}
