package harness

import (
	"cmp"
	"context"
	"fmt"
	"runtime"

	"github.com/offsetlab/offsetlab/sim/internal/child"
)

// Shell runs a command line for a trial, with {trial} and {dir} filled in, and
// returns the lines that it prints. Nothing that it starts outlives it.
func (t Trial) Shell(ctx context.Context, line string) (lines []string, err error) {
	args := []string{"/bin/sh", "-c", t.Expand(line)}
	if runtime.GOOS == "windows" {
		args[0], args[1] = "cmd", "/C"
	}
	var tooLong error
	p, err := child.Start(child.Options{Args: args, Env: t.Environ(), Piped: true, Stderr: func([]byte, bool) {},
		Stdout: func(line []byte, cut bool) {
			lines = append(lines, string(line))
			if cut {
				tooLong = errLongLine
			}
		}})
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, p.Kill)()
	if err := p.Wait(); err != nil {
		return nil, fmt.Errorf("%w%s", cmp.Or(context.Cause(ctx), err), logTail(p.Log()))
	}
	return lines, tooLong
}
