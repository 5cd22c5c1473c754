package harness

import (
	"cmp"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/offsetlab/offsetlab/sim/internal/child"
	"github.com/offsetlab/offsetlab/sim/internal/loopback"
)

// A Command is a consumer that runs as a child process. Args, Env and Config
// may hold the placeholders {brokers}, {topic}, {group}, {trial}, {instance},
// {dir}, {url}, {config}, {port:NAME}, {sink:NAME} and {sink-port:NAME}.
type Command struct {
	Args []string
	// Env holds KEY=VALUE pairs, on top of this process's environment.
	Env []string
	// Config is written to a file named ConfigName for each instance.
	Config, ConfigName string
}

// Variables that every child process is given.
const (
	EnvBrokers  = "OFFSETLAB_BROKERS"
	EnvTopic    = "OFFSETLAB_TOPIC"
	EnvGroup    = "OFFSETLAB_GROUP"
	EnvTrial    = "OFFSETLAB_TRIAL"
	EnvInstance = "OFFSETLAB_INSTANCE"
	EnvDir      = "OFFSETLAB_DIR"
	EnvURL      = "OFFSETLAB_URL"
	EnvConfig   = "OFFSETLAB_CONFIG"
)

// Expand fills in {trial} and {dir}.
func (t Trial) Expand(text string) string {
	return strings.NewReplacer("{trial}", strconv.Itoa(t.Number), "{dir}", t.Dir).Replace(text)
}

// Environ returns the variables that name the trial.
func (t Trial) Environ() []string {
	return []string{EnvTrial + "=" + strconv.Itoa(t.Number), EnvDir + "=" + t.Dir}
}

var placeholder = regexp.MustCompile(`\$?\{(brokers|topic|group|trial|instance|dir|url|config|(?:port|sink|sink-port):[\w.-]+)\}`)

// An expander fills in the placeholders of one instance.
type expander struct {
	values map[string]string
	err    error
}

func newExpander(in *Instance, url, config string) *expander {
	e := &expander{values: map[string]string{
		"brokers": strings.Join(in.Brokers, ","), "topic": strings.Join(in.Topics, ","), "group": in.Group,
		"trial": strconv.Itoa(in.Number), "instance": strconv.Itoa(in.Slot), "dir": in.Dir, "url": url, "config": config,
	}}
	for name, addr := range in.Sinks {
		e.values["sink:"+name] = addr
		_, e.values["sink-port:"+name], _ = net.SplitHostPort(addr)
	}
	return e
}

func (e *expander) expand(text string) string {
	return placeholder.ReplaceAllStringFunc(text, func(found string) string {
		if found[0] == '$' { // a shell's variable
			return found
		}
		name := strings.Trim(found, "{}")
		if e.values[name] == "" && strings.HasPrefix(name, "port:") {
			port, err := loopback.Spare()
			if err != nil {
				e.err = err
				return ""
			}
			e.values[name] = strconv.Itoa(port)
		}
		if e.values[name] == "" {
			e.err = fmt.Errorf("%s stands for nothing: no such sink proxy or configuration file is given", found)
		}
		return e.values[name]
	})
}

type commandProcess struct {
	*child.Process
	member *member
}

func startCommand(in *Instance) (process, error) {
	m, c := in.member, in.member.opts.Command
	url, err := serveReports(in)
	if err != nil {
		return nil, err
	}
	config := ""
	if c.ConfigName != "" {
		config = filepath.Join(in.Dir, m.name+"-"+filepath.Base(c.ConfigName))
	}
	e := newExpander(in, url, config)
	opts := child.Options{
		Env: append(in.Environ(), EnvBrokers+"="+e.values["brokers"], EnvTopic+"="+e.values["topic"], EnvGroup+"="+in.Group,
			EnvInstance+"="+e.values["instance"], EnvURL+"="+url, EnvConfig+"="+config),
		Stdout: m.sink.lines(m, m.opts.Output.isStdout()), Stderr: m.sink.lines(m, m.opts.Output.Stderr), OnStderr: m.opts.Output.Stderr,
	}
	for _, arg := range c.Args {
		opts.Args = append(opts.Args, e.expand(arg))
	}
	for _, pair := range c.Env {
		opts.Env = append(opts.Env, e.expand(pair))
	}
	if config != "" {
		err = os.WriteFile(config, []byte(e.expand(c.Config)), 0o600)
	}
	if err = cmp.Or(e.err, err); err != nil {
		return nil, err
	}
	p, err := child.Start(opts)
	if err != nil {
		return nil, &SetupError{Problem: "the consumer cannot be started: " + err.Error()}
	}
	m.sink.onGather(p.Flush)
	go func() { m.exited(p.Wait()) }()
	return &commandProcess{p, m}, nil
}

func (o *Output) isStdout() bool { return o.isLines() && !o.Stderr && o.File == "" }
func (o *Output) isLines() bool  { return !o.Reported && o.Topic == "" && o.ReadBack == nil }

var errLongLine = &SetupError{Problem: fmt.Sprintf("a line of output is over the limit of %d bytes; print less of each record", child.MaxLine)}

// lines returns what takes the lines of a stream, and with them the lock.
func (s *sink) lines(author *member, isOutput bool) func(line []byte, cut bool) {
	return func(line []byte, cut bool) {
		s.locked(func() {
			if cut && isOutput {
				s.fail(errLongLine)
			}
			s.line(author, line, isOutput)
		})
	}
}

func (p *commandProcess) kill() bool {
	p.Kill()
	return false
}

func (p *commandProcess) stop()              { p.Terminate() }
func (p *commandProcess) freeze(frozen bool) { p.Freeze(frozen) }
func (p *commandProcess) dismiss()           { p.Kill() }
func (p *commandProcess) log() string        { return p.Log() }

func (p *commandProcess) suspendOutput(suspended bool) { p.member.fail(p.Suspend(suspended)) }

// followFile reads the lines that the consumer appends to its output file. It
// leaves the file as it is: ids from earlier trials mean nothing to this one.
func (s *sink) followFile() {
	path := s.Expand(s.opts.Output.File)
	var read int64
	if info, err := os.Stat(path); err == nil {
		read = info.Size()
	}
	var turn sync.Mutex
	lines := &child.Lines{Each: s.lines(nil, true)}
	s.onGather(func() {
		turn.Lock()
		defer turn.Unlock()
		file, err := os.Open(path)
		if err != nil {
			return // not yet created
		}
		defer file.Close()
		if size, _ := file.Seek(0, io.SeekEnd); size < read {
			s.locked(func() {
				s.fail(&SetupError{Problem: "the output file " + path + " shrank; the consumer must append to it, or a restart wipes out its output"})
			})
			return
		}
		n, _ := io.Copy(lines, io.NewSectionReader(file, read, 1<<62))
		read += n
	})
}
