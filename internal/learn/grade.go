package learn

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/offsetlab/offsetlab/internal/learn/verdict"
	"github.com/offsetlab/offsetlab/lessons/exercises"
)

// runLimit ends a consumer that hangs where simtest's own watchdog cannot see it, as in an init function.
var runLimit = time.Minute

// slowBuild is longer than a build takes once Go's cache is warm.
const slowBuild = 10 * time.Second

// Grade builds an exercise, runs its trials and records a pass. Whatever is wrong
// with the student's code is a verdict. An error means that the set-up is wrong.
func (w *Workspace) Grade(ctx context.Context, e exercises.Exercise) (verdict.Verdict, error) {
	scratch, err := os.MkdirTemp("", "offsetlab-learn-")
	if err != nil {
		return verdict.Verdict{}, err
	}
	defer os.RemoveAll(scratch)
	binary := filepath.Join(scratch, "grader.exe") // Windows needs the suffix
	v := verdict.Verdict{Status: verdict.DoesNotCompile, Summary: "the consumer does not compile"}
	if v.Detail, err = w.build(ctx, e, binary); err == nil && v.Detail == "" {
		v, err = w.run(ctx, e, binary)
	}
	if ctx.Err() != nil {
		return verdict.Verdict{}, context.Cause(ctx)
	}
	v.Exercise = e.Name
	if err != nil || v.Status != verdict.Passed {
		return v, err
	}
	return v, w.update(func(p *Progress) { p.set(e.Name, Standing{Passed: true, Hints: p.Of(e).Hints}) })
}

// buildFlags make the build's cache outlive a move of the workspace.
func (w *Workspace) buildFlags() []string {
	mode := "-mod=readonly"
	if w.has(vendorDir) {
		mode = "-mod=vendor"
	}
	return []string{mode, "-tags=synctests", "-trimpath"}
}

// build returns the compiler's complaints about the student's code. The test
// that it builds exists only in an overlay, so no test in the workspace has a say.
func (w *Workspace) build(ctx context.Context, e exercises.Exercise, binary string) (complaints string, err error) {
	const gradeDir = ownDir + "/grade"
	scratch := filepath.Dir(binary)
	// Go knows its working directory by the real path.
	root, err := filepath.EvalSymlinks(w.Dir)
	if err != nil {
		return "", err
	}
	overlay, err := json.Marshal(map[string]map[string]string{
		"Replace": {filepath.Join(root, gradeDir, "grade_test.go"): filepath.Join(scratch, "grade_test.go")},
	})
	if err != nil {
		return "", err
	}
	if err := (tree{"overlay.json": overlay, "grade_test.go": template("grade_test.go.txt", e.Name)}).write(scratch); err != nil {
		return "", err
	}
	defer time.AfterFunc(slowBuild, func() { w.notify("Still compiling. The first time takes a minute or so, and later ones are quick.") }).Stop()
	// Leaving out the debugger's tables shortens the link.
	args := append([]string{"test", "-c", "-vet=off", "-ldflags=-s -w", "-overlay", filepath.Join(scratch, "overlay.json"), "-o", binary}, w.buildFlags()...)
	output, err := w.goCommand(ctx, scratch, append(args, "./"+gradeDir)...)
	if _, exited := errors.AsType[*exec.ExitError](err); !exited {
		return "", err
	}
	if output, err := w.goCommand(ctx, scratch, append(append([]string{"build"}, w.buildFlags()...), libraryModule+"/"+graderPackage)...); err != nil {
		return "", fmt.Errorf("the grader does not build, through no fault of the exercise. "+
			"Its first build needs the network, unless the workspace is vendored. Go says:\n%s", firstLines(output, shownLines))
	}
	return compilerErrors(output), nil
}

// goCommand runs Go in the workspace, without the user's settings that would change what is built.
// A Go that is killed leaves its temporary files behind, in scratch unless that is "".
func (w *Workspace) goCommand(ctx context.Context, scratch string, args ...string) (output string, err error) {
	cmd := exec.CommandContext(ctx, "go", args...)
	if cmd.Dir, err = filepath.EvalSymlinks(w.Dir); err != nil {
		return "", err
	}
	cmd.Env = append(cmd.Environ(), "GOTMPDIR="+scratch, "GOFLAGS=-buildvcs=false", "GOWORK=off", "GO111MODULE=on",
		"CGO_ENABLED=0", "GOOS="+runtime.GOOS, "GOARCH="+runtime.GOARCH)
	cmd.WaitDelay = time.Second
	data, err := cmd.CombinedOutput()
	if errors.Is(err, exec.ErrNotFound) {
		err = errors.New("the exercises need Go, and there is no go command on your PATH; install it from https://go.dev/dl/")
	}
	return string(data), err
}

// run believes only the verdict file, and never the exit status.
func (w *Workspace) run(ctx context.Context, e exercises.Exercise, binary string) (v verdict.Verdict, err error) {
	scratch, timelines := filepath.Dir(binary), w.path(timelinesDir+"/"+e.Name)
	verdictFile := filepath.Join(scratch, "verdict.json")
	_ = os.RemoveAll(timelines) // a page that is held open is only stale
	ctx, cancel := context.WithTimeout(ctx, runLimit)
	defer cancel()
	var printed tail
	cmd := exec.CommandContext(ctx, binary)
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = w.path(folder(e)), &printed, &printed, time.Second
	cmd.Env = append(cmd.Environ(), "OFFSETLAB_VERDICT="+verdictFile, "OFFSETLAB_TIMELINES="+timelines, "GOTRACEBACK=single", "TMPDIR="+scratch, "TMP="+scratch)
	if err := cmd.Run(); cmd.ProcessState == nil {
		return v, err
	}
	before, crash := splitCrash(strings.TrimSuffix(printed.String(), "PASS\n"))
	if data, err := os.ReadFile(verdictFile); err != nil || json.Unmarshal(data, &v) != nil {
		v = verdict.Verdict{Status: verdict.DoesNotRun}
		switch {
		case ctx.Err() != nil:
			v.Summary = fmt.Sprintf("the consumer hangs: the trials had not ended after %v", runLimit)
		case crash != "":
			first, stack, _ := strings.Cut(crash, "\n")
			v.Summary, v.Detail = "the process crashed: "+first, stack
		default:
			v.Summary = fmt.Sprintf("the process ended (%v) before the trials did", cmd.ProcessState)
			v.Detail = "All trials share one process. Return an error from Consume instead of calling os.Exit or log.Fatal."
		}
	}
	if v.Status == verdict.DoesNotRun {
		v.Detail = studentFrames(v.Detail)
		if before != "" {
			v.Detail = strings.TrimSpace(v.Detail + "\nThe last that it printed:\n" + lastLines(before, shownLines))
		}
	}
	if before+crash != "" && (tree{"printed.txt": []byte(before + crash)}).write(timelines) == nil {
		v.Printed = filepath.Join(timelines, "printed.txt")
	}
	return v, nil
}
