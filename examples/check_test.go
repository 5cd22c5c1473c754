package examples

import (
	"encoding/json"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/offsetlab/offsetlab/examples/internal/expect"
	"github.com/offsetlab/offsetlab/sim/check"
	"github.com/offsetlab/offsetlab/sim/explore"
)

// A program returns the command that checks its "right" or "wrong" form, or skips the test.
type program func(t *testing.T, form string, flags []string) *exec.Cmd

var programs = map[string]program{"python": python, "kcat": kcat, "service": service}

func TestRight(t *testing.T) {
	eachProgram(t, "right", 0, func(t *testing.T, result explore.Result) {
		if !result.Guarantee.Keeps(explore.AtLeastOnce) {
			t.Errorf("the guarantee is %s", result.Guarantee)
		}
	})
}

func TestWrong(t *testing.T) {
	eachProgram(t, "wrong", 1, func(t *testing.T, result explore.Result) {
		expect.Cause(t, check.CommitBeforeOutput, result.Counterexamples)
	})
}

func python(t *testing.T, form string, flags []string) *exec.Cmd {
	if exec.Command("python3", "-c", "import confluent_kafka").Run() != nil {
		t.Skip("needs python3 with confluent-kafka: pip install -r python/requirements.txt")
	}
	return offsetlabCheck(t, flags, "python3", "python/"+form+".py")
}

func kcat(t *testing.T, form string, flags []string) *exec.Cmd {
	need(t, "kcat")
	return offsetlabCheck(t, flags, "kcat/"+form+".sh")
}

func service(t *testing.T, form string, flags []string) *exec.Cmd {
	need(t, "psql")
	server, err := url.Parse(os.Getenv("OFFSETLAB_TEST_POSTGRES"))
	if err != nil || server.Host == "" {
		t.Skip("needs a PostgreSQL server: set OFFSETLAB_TEST_POSTGRES=postgres://USER:PASSWORD@HOST:PORT")
	}
	buildOffsetlab(t)
	buildService(t)
	password, _ := server.User.Password()
	cmd := exec.Command("service/check.sh", append([]string{filepath.Join(bin, form)}, flags...)...)
	cmd.Env = append(os.Environ(), "PATH="+bin+string(os.PathListSeparator)+os.Getenv("PATH"),
		"PGHOST="+server.Hostname(), "PGPORT="+server.Port(), "PGUSER="+server.User.Username(), "PGPASSWORD="+password)
	return cmd
}

func need(t *testing.T, name string) {
	if _, err := exec.LookPath(name); err != nil {
		t.Skipf("needs %s on the PATH", name)
	}
}

func offsetlabCheck(t *testing.T, flags []string, command ...string) *exec.Cmd {
	buildOffsetlab(t)
	return exec.Command(filepath.Join(bin, "offsetlab"), slices.Concat([]string{"check"}, flags, []string{"--"}, command)...)
}

func eachProgram(t *testing.T, form string, wantStatus int, judge func(*testing.T, explore.Result)) {
	t.Parallel()
	for name, command := range programs {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			cmd := command(t, form, []string{"--json", "--out", t.ArtifactDir()})
			var stderr strings.Builder
			cmd.Stderr = &stderr
			stdout, err := cmd.Output()
			var report explore.Report
			if json.Unmarshal(stdout, &report) != nil {
				t.Fatalf("no verdict: %v\n%s", err, &stderr)
			}
			t.Log(report.About)
			for _, c := range report.Results[0].Counterexamples {
				t.Logf("%s: %s", c.Mechanism, c.Cause)
			}
			if status := cmd.ProcessState.ExitCode(); status != wantStatus {
				t.Errorf("the exit status is %d, want %d\n%s", status, wantStatus, &stderr)
			}
			judge(t, report.Results[0])
		})
	}
}

// bin holds offsetlab and both forms of the service, once a test has asked for one.
// The soak names a directory, so that they are linked only once.
var bin = os.Getenv("OFFSETLAB_TEST_BIN")

var buildOffsetlab, buildService = build("..", "./cmd/offsetlab"), build(".", "./service/cmd/...")

func build(module, packages string) func(*testing.T) {
	once := sync.OnceValues(func() ([]byte, error) {
		return exec.Command("go", "build", "-C", module, "-o", bin, packages).CombinedOutput()
	})
	return func(t *testing.T) {
		if output, err := once(); err != nil {
			t.Fatalf("building %s: %v\n%s", packages, err, output)
		}
	}
}

func TestMain(m *testing.M) {
	if bin == "" {
		var err error
		if bin, err = os.MkdirTemp("", "offsetlab-examples-"); err != nil {
			panic(err)
		}
		defer os.RemoveAll(bin)
	}
	m.Run()
}
