// Command offsetlab crashes Kafka consumers and says which records they lose
// or repeat, and why.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
)

// Exit codes.
const (
	exitOK       = 0
	exitNotHeld  = 1 // an expectation or promise did not hold, or a run was inconclusive
	exitBadInput = 2 // or set-up failed
)

// errNotHeld ends a command whose report has already said what did not hold.
var errNotHeld = errors.New("not held")

func main() { os.Exit(execute()) }

func execute() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	switch err := newRoot().ExecuteContext(ctx); {
	case err == nil:
		return exitOK
	case errors.Is(err, errNotHeld):
		return exitNotHeld
	case ctx.Err() != nil && (errors.Is(err, context.Canceled) || errors.Is(err, context.Cause(ctx))) && !strings.Contains(err.Error(), "\n"):
		// Which run was under way is of no interest. A second line would tell of a failed clean-up.
		fmt.Fprintln(os.Stderr, "offsetlab: interrupted")
		return exitBadInput
	default:
		fmt.Fprintln(os.Stderr, "offsetlab:", err)
		return exitBadInput
	}
}

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:   "offsetlab",
		Short: "Crash a Kafka consumer at every step and see which records it loses or repeats, and why",
		Long: `offsetlab crashes Kafka consumers on an in-process cluster, and says which
records they lose or repeat, whether their stored offsets agree, and why.

Exit status: 0 when every expectation or promise held; 1 when one did not, or a
run was inconclusive; 2 for bad input or a failed set-up.`,
		Version:           version(),
		PersistentPreRunE: refuseEmptyFlags,
		SilenceUsage:      true,
		SilenceErrors:     true,
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
	})
	cobra.EnableCommandSorting = false
	root.AddCommand(
		newCompare(),
		newRun(),
		newExplore(),
		newCheck(),
		newLearn(),
		newServe(),
		newBench(),
		newList(),
	)
	return root
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

// heldIf is the error of a command whose report is out.
func heldIf(ok bool) error {
	if ok {
		return nil
	}
	return errNotHeld
}
