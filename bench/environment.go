package bench

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/shirou/gopsutil/v4/cpu"
	"github.com/shirou/gopsutil/v4/disk"
	"github.com/shirou/gopsutil/v4/mem"
)

// Environment is what the figures depend on besides the plan. It holds no
// address, path or user name.
type Environment struct {
	Offsetlab string `json:"offsetlab"`
	Go        string `json:"go"`
	FranzGo   string `json:"franz_go"`
	OS        string `json:"os"`
	Arch      string `json:"arch"`
	CPU       string `json:"cpu"`
	// Cores are those that the process may use.
	Cores      int    `json:"cores"`
	MemoryMB   uint64 `json:"memory_mb"`
	FileSystem string `json:"file_system"`
	// Broker is "embedded" or "remote".
	Broker        string `json:"broker"`
	BrokerVersion string `json:"broker_version"`
}

const unknown = "unknown"

// describe fails only for a directory that cannot be used.
func describe(ctx context.Context, options Options) (Environment, error) {
	e := Environment{Offsetlab: moduleVersion("github.com/offsetlab/offsetlab"), Go: runtime.Version(),
		FranzGo: moduleVersion("github.com/twmb/franz-go"), OS: runtime.GOOS, Arch: runtime.GOARCH, CPU: unknown, Cores: runtime.GOMAXPROCS(0),
		Broker: "embedded", BrokerVersion: "kfake " + moduleVersion("github.com/twmb/franz-go/pkg/kfake")}
	if options.Server != nil {
		e.Broker, e.BrokerVersion = "remote", "Kafka "+options.Server.Version()
	}
	if cpus, _ := cpu.InfoWithContext(ctx); len(cpus) > 0 {
		e.CPU = cmp.Or(cpus[0].ModelName, unknown)
	}
	if memory, err := mem.VirtualMemoryWithContext(ctx); err == nil {
		e.MemoryMB = memory.Total / 1e6
	}
	probe, err := os.MkdirTemp(options.Dir, "offsetlab-")
	if err != nil {
		return e, fmt.Errorf("no directory for the files: %w", err)
	}
	e.FileSystem = fileSystem(ctx, probe)
	return e, os.Remove(probe)
}

func moduleVersion(path string) string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, m := range append([]*debug.Module{&info.Main}, info.Deps...) {
			if m.Path == path {
				return cmp.Or(m.Version, unknown)
			}
		}
	}
	return unknown
}

// fileSystem is the type of the innermost mount that holds dir.
func fileSystem(ctx context.Context, dir string) string {
	dir, _ = filepath.Abs(dir)
	dir, _ = filepath.EvalSymlinks(dir)
	mounts, _ := disk.PartitionsWithContext(ctx, true)
	kind, longest := unknown, 0
	for _, m := range mounts {
		const separator = string(filepath.Separator)
		if point := strings.TrimSuffix(m.Mountpoint, separator) + separator; strings.HasPrefix(dir, point) && len(point) >= longest {
			kind, longest = m.Fstype, len(point)
		}
	}
	return kind
}
