package lessons_test

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

const guideFile = "README.md"

var (
	fencePattern = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")
	linkPattern  = regexp.MustCompile(`\]\(([^)]*)\)`)
)

// A block is a fenced code block. Its text is page[from:until].
type block struct {
	text        string
	from, until int
}

func blocks(page, language string) (found []block) {
	for _, at := range fencePattern.FindAllStringSubmatchIndex(page, -1) {
		if page[at[2]:at[3]] == language {
			found = append(found, block{page[at[4]:at[5]], at[4], at[5]})
		}
	}
	return found
}

// links returns the targets of the links outside code blocks.
func links(page string) (targets []string) {
	for _, match := range linkPattern.FindAllStringSubmatch(fencePattern.ReplaceAllString(page, ""), -1) {
		targets = append(targets, match[1])
	}
	return targets
}

func lines(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(text, "\n"), "\n")
}

func readGuide(t *testing.T) string {
	t.Helper()
	text, err := os.ReadFile(guideFile)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}
