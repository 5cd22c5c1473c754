package storeurl_test

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/offsetlab/offsetlab/sim/store/storeurl"
)

const secret = "hunter2"

func wantFailure(ctx context.Context, t *testing.T, address, want string) {
	t.Helper()
	server, err := storeurl.Connect(ctx, address)
	if err == nil {
		server.Close()
		t.Fatalf("connected to %s", address)
	}
	if text := fmt.Sprintf("%+v", err); !strings.Contains(text, want) || strings.Contains(text, secret) {
		t.Errorf("%s gave %q, want %q and no password", address, text, want)
	}
}

func TestBadURLs(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("notes.txt", []byte(strings.Repeat("not a database\n", 20)), 0o600))
	fillIn := strings.NewReplacer("HOST", listen(t, func(net.Conn) {}), "SECRET", secret)
	for address, want := range map[string]string{
		"":                                   "write one of mysql://",
		"postgres://me:SECRET@HOST/db":       "write one of mysql://",
		"SECRET@HOST":                        "unknown kind of store",
		"me:SECRET@tcp(HOST)/db":             "unknown kind of store",
		"mysq://me:SECRET@HOST/db":           "did you mean mysql://",
		"mariadb://me:SECRET@HOST/db":        "did you mean mysql://",
		"zk://HOST":                          "did you mean zookeeper://",
		"sqlite3:runs.db":                    "did you mean sqlite:FILE",
		"mysql:me:SECRET@HOST/db":            "does not start with mysql://",
		"mysql://me:SECRET@HOST":             "names no database",
		"mysql://me:SECRET@tcp(HOST)/db":     "not HOST or HOST:PORT",
		"mysql://me:SECRET/db":               "not HOST or HOST:PORT",
		"mysql://me:SECRET:HOST/db":          "not HOST or HOST:PORT",
		"mysql://me:1/SECRET@HOST/db":        "%2F",
		"mysql://me:1?SECRET@HOST/db":        "%3F",
		"mysql://me:1#SECRET@HOST/db":        "%23",
		"mysql://me:%SECRET@HOST/db":         "%25",
		"mysql://HOST/db?password=SECRET":    "unknown option",
		"mysql://HOST/db?password=a@SECRET":  "bad store URL",
		"mysql://HOST/db;password=SECRET":    "the path may hold only",
		"mysql://HOST/db?tls=SECRET":         "tls must be",
		"mysql://me:SECRET@HOST,HOST/db":     "more than one host",
		"redis://:SECRET@":                   "host is missing",
		"redis://HOST/SECRET":                "not a number",
		"redis://HOST,password=SECRET":       "not HOST or HOST:PORT",
		"redis://:SECRET@127.0.0.1:65536":    "between 1 and 65535",
		"zookeeper://me:SECRET@HOST":         "no user or password",
		"zookeeper://HOST,":                  "host is missing",
		"sqlite:":                            "names no file",
		"sqlite://me:SECRET@HOST/runs.db":    "no user, password or options",
		"sqlite:runs.db?_auth_pass=SECRET":   "no user, password or options",
		"sqlite:no-such-directory/a/runs.db": "no-such-directory",
		"sqlite:notes.txt":                   "not a database",
	} {
		wantFailure(t.Context(), t, fillIn.Replace(address), want)
	}
}

func TestServersThatDoNotServe(t *testing.T) {
	for _, form := range []string{"mysql://me:" + secret + "@%s/db", "redis://" + secret + "@%s", "rediss://me:" + secret + "@%s", "zookeeper://%s"} {
		scheme, _, _ := strings.Cut(form, ":")
		t.Run(scheme+" hangs up", func(t *testing.T) {
			t.Parallel()
			host := listen(t, func(net.Conn) {})
			wantFailure(t.Context(), t, fmt.Sprintf(form, host), scheme+"://"+host)
		})
		t.Run(scheme+" never answers", func(t *testing.T) {
			t.Parallel()
			ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
			defer cancel()
			host := listen(t, func(conn net.Conn) { _, _ = io.Copy(io.Discard, conn) })
			wantFailure(ctx, t, fmt.Sprintf(form, host), "cannot connect")
		})
	}
}

// The drivers' loggers keep the stderr that the process started with, so only
// another process can see what they write.
func TestDriversLogNothing(t *testing.T) {
	var stderr strings.Builder
	child := exec.Command(os.Args[0], "-test.run=^TestServersThatDoNotServe$/hangs_up", "-test.v")
	child.Stderr = &stderr
	stdout, err := child.Output()
	if err != nil || !strings.Contains(string(stdout), "PASS: TestServersThatDoNotServe/mysql") || stderr.Len() > 0 {
		t.Errorf("%v\nstdout: %s\nstderr: %s", err, stdout, &stderr)
	}
}

func TestAServerThatQuotesThePassword(t *testing.T) {
	host := listen(t, func(conn net.Conn) {
		for request := make([]byte, 1024); ; {
			n, err := conn.Read(request)
			if err != nil {
				return
			}
			fmt.Fprintf(conn, "-ERR unknown command %q\r\n", request[:n])
		}
	})
	wantFailure(t.Context(), t, "redis://:"+secret+"@"+host, "***")
}

func TestPasswords(t *testing.T) {
	for kind, refusal := range map[string]string{"mysql": "Access denied", "redis": "WRONGPASS"} {
		t.Run(kind, func(t *testing.T) {
			u := parse(t, urlOf(t, kind))
			if _, given := u.User.Password(); !given {
				t.Skip("the server's URL has no password")
			}
			if got, want := connect(t, u.String()).String(), u.Scheme+"://"+u.Host+u.Path; got != want {
				t.Errorf("String() = %q, want %q", got, want)
			}
			u.User = url.UserPassword(u.User.Username(), secret)
			wantFailure(t.Context(), t, u.String(), refusal)
		})
	}
}

func TestMissingPlaces(t *testing.T) {
	for kind, want := range map[string]string{"mysql": "'987654'", "redis": "out of range", "zookeeper": "the chroot /987654 does not exist"} {
		t.Run(kind, func(t *testing.T) {
			u := parse(t, urlOf(t, kind))
			u.Path = "/987654"
			wantFailure(t.Context(), t, u.String(), want)
		})
	}
}

func TestSQLiteFileNames(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	for address, file := range map[string]string{
		"sqlite:a.db":                            "a.db",
		" SQLite://b.db\n":                       "b.db",
		"sqlite://" + filepath.Join(dir, "c.db"): "c.db",
		"sqlite:50%20 #é@.db":                    "50%20 #é@.db",
	} {
		must(t, connect(t, address).Close())
		must(t, os.Remove(file))
	}
	if left, err := os.ReadDir("."); err != nil || len(left) > 0 {
		t.Errorf("left behind: %v, %v", left, err)
	}
}

func TestSQLiteKeepsAnExistingJournalMode(t *testing.T) {
	for address, want := range map[string]string{siteOf(t, "sqlite").url: "delete", urlOf(t, "sqlite"): "wal"} {
		must(t, connect(t, address).Close())
		var got string
		must(t, openSQL(t, "sqlite", strings.TrimPrefix(address, "sqlite:")).QueryRow("PRAGMA journal_mode").Scan(&got))
		if got != want {
			t.Errorf("journal mode %q, want %q", got, want)
		}
	}
}
