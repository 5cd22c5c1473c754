// Conformance checks the simulator against real Spark on a real Kafka broker.
// It needs JDK 17 and Maven; see docs/conformance.md.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/offsetlab/offsetlab/conformance/internal/jvm"
)

var errDisagreed = errors.New("not every case agreed")

func main() {
	root := compareCommand()
	root.AddCommand(brokerCommand(), throughputCommand(), versusCommand())
	root.SilenceUsage, root.SilenceErrors, root.CompletionOptions.DisableDefaultCmd = true, true, true

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	err := root.ExecuteContext(ctx)
	if err != nil && ctx.Err() != nil {
		err = errors.New("interrupted")
	}
	stop()
	if err == nil {
		return
	}
	fmt.Fprintln(os.Stderr, "conformance:", err)
	if errors.Is(err, errDisagreed) {
		os.Exit(1)
	}
	os.Exit(2)
}

// home is the folder of this program's source, in the clone that holds the
// working directory.
func home(ctx context.Context) (string, error) {
	dir, err := exec.CommandContext(ctx, "go", "list", "-f", "{{.Dir}}", "github.com/offsetlab/offsetlab/conformance").Output()
	if err != nil {
		return "", fmt.Errorf("run this inside a clone of offsetlab: %w", err)
	}
	return strings.TrimSpace(string(dir)), nil
}

func build(cmd *cobra.Command, module string) (jvm.Module, error) {
	dir, err := home(cmd.Context())
	if err != nil {
		return jvm.Module{}, err
	}
	return jvm.Build(cmd.Context(), filepath.Join(dir, "jvm"), module, cmd.ErrOrStderr())
}

// inTempDir runs work on a new folder, and removes that afterwards.
func inTempDir(work func(dir string) error) error {
	dir, err := os.MkdirTemp("", "offsetlab-conformance-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	return work(dir)
}
