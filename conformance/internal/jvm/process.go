package jvm

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// QuickStart are JVM flags that give up peak speed for a short start.
var QuickStart = []string{
	"-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xms256m",
	"-XX:+UnlockDiagnosticVMOptions", "-XX:-BytecodeVerificationRemote",
}

// common holds the flags of every program: no files outside its folder, and
// the parts of the JDK that Spark's own launcher opens.
var common = []string{
	"-XX:-UsePerfData", "-Xmx2g", "-Djava.net.preferIPv4Stack=true", "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
	"--add-opens=java.base/java.lang=ALL-UNNAMED", "--add-opens=java.base/java.lang.invoke=ALL-UNNAMED",
	"--add-opens=java.base/java.net=ALL-UNNAMED", "--add-opens=java.base/java.nio=ALL-UNNAMED",
	"--add-opens=java.base/java.util=ALL-UNNAMED", "--add-opens=java.base/java.util.concurrent=ALL-UNNAMED",
	"--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
}

// A Process is a running Java program.
type Process struct {
	// Input is its standard input.
	Input io.Writer
	// Lines delivers its standard output, and is closed once it has exited.
	Lines <-chan string

	kill context.CancelFunc
	log  string
}

// Start runs the class offsetlab.<class> in dir, which gets its temporary
// files and, appended to java.log, its standard error.
func (m Module) Start(ctx context.Context, dir string, flags []string, class string, args ...string) (*Process, error) {
	log, err := os.OpenFile(filepath.Join(dir, "java.log"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644)
	if err != nil {
		return nil, err
	}
	defer log.Close()

	ctx, kill := context.WithCancel(ctx)
	java := exec.CommandContext(ctx, "java", slices.Concat(common, flags,
		[]string{"-Djava.io.tmpdir=" + dir, "offsetlab." + class}, args)...)
	java.Dir, java.Stderr = dir, log
	java.Env = append(os.Environ(), "CLASSPATH="+m.classpath, "SPARK_LOCAL_IP=127.0.0.1", "SPARK_LOCAL_HOSTNAME=127.0.0.1")
	input, output, err := startPiped(java)
	if err != nil {
		kill()
		return nil, fmt.Errorf("starting Java: %w", err)
	}
	lines := make(chan string)
	go func() {
		defer close(lines)
		for scanner := bufio.NewScanner(output); scanner.Scan(); {
			lines <- scanner.Text()
		}
		kill()
		_ = java.Wait() // kills are routine, and the log explains any other end
	}()
	return &Process{Input: input, Lines: lines, kill: kill, log: log.Name()}, nil
}

func startPiped(cmd *exec.Cmd) (io.Writer, io.Reader, error) {
	input, err := cmd.StdinPipe()
	if err != nil {
		return nil, nil, err
	}
	output, err := cmd.StdoutPipe()
	if err != nil {
		return nil, nil, err
	}
	return input, output, cmd.Start()
}

// Kill ends the process with no chance to clean up, and waits until it is gone.
func (p *Process) Kill() {
	p.kill()
	for range p.Lines { // its last words do not matter
	}
}

// Errorf returns an error that ends with the last lines of the process's log.
func (p *Process) Errorf(format string, args ...any) error {
	const shown = 15
	text, _ := os.ReadFile(p.log)
	lines := strings.Split(strings.TrimSpace(string(text)), "\n")
	return fmt.Errorf("%s; its log ends:\n%s", fmt.Sprintf(format, args...), strings.Join(lines[max(0, len(lines)-shown):], "\n"))
}
