package lessons_test

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/offsetlab/offsetlab/lessons"
)

var update = flag.Bool("update", false, "rewrite the output that the lessons show")

// portable matches a command that sh and PowerShell both split at its spaces
// and otherwise leave alone. PowerShell splits a word such as -a.b at the dot.
var portable = regexp.MustCompile(`^\$ offsetlab( --[a-z-]+| \w[\w.=:/-]*)+$`)

// A cli is the path of a built offsetlab.
type cli string

func buildCLI(t *testing.T) cli {
	t.Helper()
	const source = "../cmd/offsetlab"
	// Listing the folder makes go test drop its cached result when the command changes.
	if _, err := os.ReadDir(source); err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "offsetlab.exe") // Windows needs the suffix
	if out, err := exec.CommandContext(t.Context(), "go", "build", "-buildvcs=false", "-o", path, source).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return cli(path)
}

// run returns stdout, and fails the test unless the command exits with status.
func (c cli) run(t *testing.T, dir string, status int, args ...string) string {
	t.Helper()
	var stdout, stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), string(c), args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != status {
		t.Fatalf("offsetlab %s: %v, want exit status %d\n%s%s", strings.Join(args, " "), err, status, &stdout, &stderr)
	}
	return stdout.String()
}

func TestLessonsAgainstTheCLI(t *testing.T) {
	offsetlab, guide := buildCLI(t), readGuide(t)
	for _, lesson := range lessons.All() {
		t.Run(lesson.Slug+"/commands", func(t *testing.T) { checkCommands(t, offsetlab, lesson) })
		t.Run(lesson.Slug+"/task", func(t *testing.T) { checkTask(t, offsetlab, lesson, guide) })
	}
}

// checkCommands runs each console block, which is one command and its output, in an empty folder.
func checkCommands(t *testing.T, offsetlab cli, lesson lessons.Lesson) {
	page := lesson.Markdown
	for _, b := range slices.Backward(blocks(page, "console")) {
		command, shown, _ := strings.Cut(b.text, "\n")
		if !portable.MatchString(command) {
			t.Fatalf("%q is not an offsetlab command that every shell reads alike", command)
		}
		output := offsetlab.run(t, t.TempDir(), 0, strings.Fields(command)[2:]...)
		current := excerpt(lines(shown), lines(output))
		if diff := cmp.Diff(lines(shown), current); diff != "" && !*update {
			t.Errorf("%s (-shown +printed); -update rewrites it:\n%s", command, diff)
		}
		page = page[:b.from] + command + "\n" + strings.Join(current, "\n") + "\n" + page[b.until:]
	}
	if *update && page != lesson.Markdown {
		if err := os.WriteFile(lesson.Slug+".md", []byte(page), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

var markedLine = regexp.MustCompile(`(?m)\S.*# change this line$`)

// checkTask runs the lesson's last scenario, whose expectations must hold
// only once the guide's answer has replaced the marked line.
func checkTask(t *testing.T, offsetlab cli, lesson lessons.Lesson, guide string) {
	scenarios := blocks(lesson.Markdown, "yaml")
	answer := regexp.MustCompile(regexp.QuoteMeta("("+lesson.Slug+".md) | `") + "([^`]+)").FindStringSubmatch(guide)
	if len(scenarios) == 0 || answer == nil {
		t.Fatalf("want a task in the lesson and its answer in %s", guideFile)
	}
	try := func(scenario string, status int) string {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, "task.yaml"), []byte(scenario), 0o644); err != nil {
			t.Fatal(err)
		}
		return offsetlab.run(t, dir, status, "run", "task.yaml")
	}
	task := scenarios[len(scenarios)-1].text
	if report := try(task, 1); strings.Contains(report, "inconclusive") {
		t.Errorf("the task should start from a verdict:\n%s", report)
	}
	try(markedLine.ReplaceAllLiteralString(task, answer[1]), 0)
}

func TestPortable(t *testing.T) {
	for _, args := range []string{"--set outputs=write,print", "--set a=[1]", "$HOME", "@all", "list | head", "list > file", `run \`, "-a.b", `"x"`, "a;b"} {
		if portable.MatchString("$ offsetlab run " + args) {
			t.Errorf("%q passed as portable", args)
		}
	}
}
