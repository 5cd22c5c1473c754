package harness

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"runtime/pprof"
	"strings"
)

// A funcProcess is a life of a Go function. Nothing can end its goroutines,
// so a kill relies on the fence.
type funcProcess struct {
	cancel func()
	label  string // of its goroutines, in profiles
}

func startFunc(in *Instance) process {
	ctx, cancel := context.WithCancel(context.Background())
	p := funcProcess{cancel, fmt.Sprintf("%p", in)}
	go pprof.Do(ctx, pprof.Labels("offsetlab", p.label), func(ctx context.Context) {
		var err error = &crash{value: "runtime.Goexit was called, as by t.Fatal", bug: true}
		defer func() {
			if value := recover(); value != nil {
				_, bug := value.(runtime.Error)
				err = &crash{value, string(debug.Stack()), bug}
			}
			in.member.exited(err)
			cancel()
		}()
		err = in.member.opts.Func(ctx, in)
	})
	return p
}

func (p funcProcess) kill() bool {
	p.cancel()
	return true
}

func (p funcProcess) stop()     { p.cancel() }
func (p funcProcess) dismiss()  { p.cancel() }
func (funcProcess) freeze(bool) {}
func (funcProcess) log() string { return "" }

// stack shows the calls in which the function is waiting.
func (p funcProcess) stack() string {
	var profile strings.Builder
	_ = pprof.Lookup("goroutine").WriteTo(&profile, 1)
	for goroutine := range strings.SplitSeq(profile.String(), "\n\n") {
		if _, calls, ours := strings.Cut(goroutine, fmt.Sprintf("%q}\n", p.label)); ours && strings.Contains(calls, "harness.startFunc") {
			return calls
		}
	}
	return ""
}
